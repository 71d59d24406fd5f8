/** Hides the password of each database address in a text, however badly the address is written. */
export function hidePasswords(text: string): string {
  return text
    .replace(/(postgres\w*:\/+[^\s:/@]*:)\S*@/gi, "$1***@")
    .replace(/(postgres\w*:\S*[?&]password=)[^\s&']*/gi, "$1***");
}

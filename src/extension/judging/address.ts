/** What is wrong with a server's address as typed, if anything. */
export function addressProblem(text: string): string | undefined {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    return "Enter an address that starts with http:// or https://.";
  }
  if (url.username || url.password || url.search) {
    return "Leave out passwords and queries. JudgeLens asks for a key when it needs one.";
  }
  return undefined;
}

const WORD = /(?:[^\s"']+|"[^"]*"|'[^']*')+/g;
const QUOTED = /"([^"]*)"|'([^']*)'/g;
const SHELL_SYNTAX = /[|<>;`]|&&|(^|\s)&|\$[({A-Za-z_]|^\w+=/;

/** The program and its arguments. Quotes keep spaces in a word; a backslash is only itself. */
export function commandWords(command: string | string[]): string[] {
  if (typeof command !== "string") return command;
  return (command.match(WORD) ?? []).map((word) => word.replace(QUOTED, "$1$2"));
}

/** Why a command would not do what it seems to. It reads on from the name of the key. */
export function commandMistake(command: string | string[]): string | undefined {
  if (/\{\{.*\}\}/.test([command].flat().join(" "))) {
    return "cannot hold a {{variable}}. Read the row as JSON from standard input.";
  }
  if (!commandWords(command)[0]) return "must start with a program, as in python app.py.";
  if (typeof command !== "string") return undefined;
  if (command.replace(WORD, "").trim() !== "") return "has a quote that is not closed. Close it.";
  if (!SHELL_SYNTAX.test(command.replace(QUOTED, ""))) return undefined;
  return "runs without a shell, so it cannot use pipes, redirection or variables. Put them in a script.";
}

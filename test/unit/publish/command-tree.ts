import assert from "node:assert/strict";
import { judgelens } from "../../harness/command";

export interface CommandHelp {
  /** As in `runs list`. Empty for the program itself. */
  name: string;
  text: string;
  /** Each flag with the placeholder of its value, or "". */
  flags: Map<string, string>;
  children: Map<string, CommandHelp>;
}

let tree: Promise<CommandHelp> | undefined;

/** What the built command says of itself and of every command in it. */
export function commandTree(): Promise<CommandHelp> {
  return (tree ??= helpOf([]));
}

export function allCommands(command: CommandHelp): CommandHelp[] {
  return [command, ...[...command.children.values()].flatMap(allCommands)];
}

async function helpOf(words: string[]): Promise<CommandHelp> {
  const { code, stdout: text, stderr } = await judgelens([...words, "--help"]);
  assert.deepEqual([code, stderr], [0, ""]);
  const flags = new Map<string, string>();
  for (const [, short, long, value = ""] of text.matchAll(
    /^ {2}(?:(-\w), )?(--\S+)(?: (<\S+>))?/gm,
  )) {
    flags.set(long, value);
    if (short) flags.set(short, value);
  }
  const isGroup = /^Usage: .*\[command\]/.test(text);
  const names = isGroup ? [...text.matchAll(/^ {2}(?!judgelens|help)([a-z][\w-]*)/gm)] : [];
  const children = await Promise.all(
    names.map(async ([, name]) => [name, await helpOf([...words, name])] as const),
  );
  return { name: words.join(" "), text, flags, children: new Map(children) };
}

/** What is wrong with the commands and flags of a line that starts with `judgelens`. */
export function mistakesIn(line: string, program: CommandHelp): string[] {
  const plain = line.replace(/"[^"]*"|'[^']*'/g, "TEXT").replace(/\s(#|\||&&?|>)(\s.*|$)/, "");
  const words = plain
    .split(/[\s[\]]+/)
    .filter(Boolean)
    .slice(1);
  if (words[0] === "help") words.shift();
  let command = program;
  while (command.children.size > 0 && /^[a-z]/.test(words[0] ?? "")) {
    const child = command.children.get(words[0]);
    if (!child) return [`${line}: there is no command ${words[0]}`];
    command = child;
    words.shift();
  }
  // `runs` alone is `runs list`.
  const { flags } = command.children.get("list") ?? command;
  return words
    .map((word) => word.split("=")[0])
    .filter((word) => /^--?[a-z]/i.test(word) && !flags.has(word))
    .map((flag) => `${line}: there is no flag ${flag}`);
}

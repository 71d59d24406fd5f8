import type { JsonObject } from "../../json";
import type { Place } from "../prompt-text";

/** A name as it stands in one file. */
export interface Mention extends Place {
  name: string;
  /** Whether a row can do without it. */
  optional: boolean;
  /** It only decides a condition here. */
  tested?: true;
}

export interface Include extends Mention {
  /** The file's path from the prompt's folder. */
  path: string;
  mayBeAbsent?: boolean;
  /** Whether the included file would find this name somewhere other than in the row. */
  supplies(name: string): boolean;
}

/** What the code of one file calls while it is rendered. */
export interface Hooks {
  /** Gives the value back, or throws if it is missing. `path` is as the template spells it. */
  need(value: unknown, path: string, place: Place): unknown;
  /** Writes earlier turns as messages, and lists and maps as JSON. */
  print(value: unknown, path: string): string;
  /** Whether the front matter says that it holds earlier turns. */
  isThread(path: string): boolean;
  /** The place in the prompt itself that leads to a place in this file. */
  inPrompt(place: Place): Place;
}

/** A template language. It holds the files of one prompt. */
export interface Engine {
  /** Checks a file without running it, and throws a `Mistake` at a place in `source`. */
  add(name: string, source: string, hooks: Hooks): { uses: Mention[]; includes: Include[] };
  /** `variables` are as the row has them, and must not be changed. */
  render(name: string, variables: JsonObject): string;
}

/** Earlier turns, which the first turn of a conversation does not have. */
export function isHistory(path: string): boolean {
  return /^(chat_?)?history$/i.test(path);
}

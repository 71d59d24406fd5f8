import { follow } from "../datasets/shapes/reading/values";
import { asText, type JsonObject } from "../json";
import type { Message } from "../models/model";
import type { Place, PromptText } from "./prompt-text";
import { faultless, isMissing, missing } from "./rendering";
import type { Template, Variable } from "./template";

/** A name, which may have spaces and hyphens, or a path. */
export const PATH = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_.[\]-]*(?: [\p{L}\p{M}\p{N}_.[\]-]+)*`;
/** Other text in braces, such as an example of JSON, is no variable. */
export const TAG = new RegExp(String.raw`\{\{[ \t]*(${PATH})[ \t]*\}\}`, "gu");
const LOGIC = /\{%-?\s*(?:if|for|include|set)\b|\{\{(?:[#>]\s*\w|\s*[\w.]+\s*\|)/g;

/** A message of a prompt file, and where its text starts there. */
export interface WrittenMessage extends Message {
  offset: number;
  /** Where its content is, in a file of YAML or JSON. */
  path?: (string | number)[];
}

/** A stretch of a message that the value at `path` replaces. Without a path, it is an escape. */
export interface Slot {
  message: WrittenMessage;
  /** In the message's text. */
  start: number;
  text: string;
  path: string;
  /** Of the path, in the file. */
  place: Place;
}

export type Filling = Pick<Template, "variables" | "render" | "readingFor">;

/** Puts each value in once, as it is. `absent` gives the text for a path that leads nowhere. */
export function substitute(
  text: string,
  variables: JsonObject,
  absent: (path: string) => string,
): string {
  return text.replace(TAG, (_tag, path: string) => {
    const value = follow(variables, path)?.value;
    return isMissing(value) ? absent(path) : asText(value);
  });
}

/** The matches of a pattern, whose first group that took part is the path. */
export function slotsOf(file: PromptText, messages: WrittenMessage[], pattern: RegExp): Slot[] {
  return messages.flatMap((message) => {
    let from = message.offset;
    return Array.from(message.content.matchAll(pattern), (match): Slot => {
      const [text, ...groups] = match;
      const path = groups.find(Boolean) ?? "";
      // YAML's indentation and quoting move the text, so each match is looked for in the file.
      const found = file.text.indexOf(text, from);
      const offset = found < 0 ? from : found + nameStart(text, path);
      if (found >= 0) from = found + text.length;
      return { message, start: match.index, text, path, place: file.placeOf(offset) };
    });
  });
}

function nameStart(text: string, path: string): number {
  return path === "" ? 0 : text.indexOf(path, text.startsWith("${input:") ? "${input:".length : 0);
}

export function variablesAt(slots: Slot[]): Variable[] {
  return slots.flatMap(({ path, place }): Variable[] => {
    const [name = ""] = path.split(/[.[]/);
    const endColumn = place.column + name.length;
    return name === "" ? [] : [{ name, ...place, endColumn, need: "required" }];
  });
}

/** The slots are in the order of the text, and do not overlap. No value is looked at again. */
export function fill(messages: WrittenMessage[], slots: Slot[], row: JsonObject): Message[] {
  return messages.map((message) => {
    let content = "";
    let from = 0;
    for (const slot of slots) {
      if (slot.message !== message) continue;
      content += message.content.slice(from, slot.start) + textFor(slot, row);
      from = slot.start + slot.text.length;
    }
    return { role: message.role, content: content + message.content.slice(from) };
  });
}

function textFor({ text, path, place }: Slot, row: JsonObject): string {
  if (path === "") return text.charAt(0);
  const value = follow(row, path)?.value;
  if (isMissing(value)) throw missing(path, place);
  return asText(value);
}

/** A template of messages with `{{variables}}` and nothing else, as GitHub Models has it. */
export function substitution(file: PromptText, messages: WrittenMessage[]): Filling {
  const [logic] = slotsOf(file, messages, LOGIC);
  if (logic) {
    file.warn(logic.place, "This is sent as it stands. For logic, use a .prompty or .prompt file.");
  }
  const tags = slotsOf(file, messages, TAG);
  return { variables: variablesAt(tags), render: faultless((row) => fill(messages, tags, row)) };
}

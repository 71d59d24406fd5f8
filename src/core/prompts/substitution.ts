import { follow } from "../datasets/shapes/reading/values";
import { asText, type JsonObject } from "../json";
import type { Message } from "../models/model";
import type { Place, PromptText } from "./prompt-text";
import { faultless, isMissing, missing } from "./rendering";
import type { Template, Variable } from "./template";

/** A name or a path. Other text in braces, such as an example of JSON, is no variable. */
const TAG =
  /\{\{[ \t]*([\p{L}_][\p{L}\p{M}\p{N}_.[\]-]*(?: [\p{L}\p{M}\p{N}_.[\]-]+)*)[ \t]*\}\}/gu;
const LOGIC = /\{%-?\s*(?:if|for|include|set)\b|\{\{(?:[#>]\s*\w|\s*[\w.]+\s*\|)/;

/** A message of a prompt file, and where its text starts there. */
export interface WrittenMessage extends Message {
  offset: number;
}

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

/** A template of messages with `{{variables}}` and no logic. */
export function substitution(
  file: PromptText,
  messages: WrittenMessage[],
): Pick<Template, "variables" | "render"> {
  const variables: Variable[] = [];
  const firstUses = new Map<string, Place>();
  for (const { content, offset } of messages) {
    let from = offset;
    // YAML's indentation and quoting move the text, so each tag is looked for in the file.
    const find = (text: string): number => Math.max(from, file.text.indexOf(text, from));
    const logic = LOGIC.exec(content)?.[0];
    if (logic) {
      const message = "This is sent as it stands. For logic, use a .prompty or .prompt file.";
      file.warn(file.placeOf(find(logic)), message);
    }
    for (const [tag, path = ""] of content.matchAll(TAG)) {
      from = find(tag) + tag.indexOf(path);
      const place = file.placeOf(from);
      const [name = ""] = path.split(/[.[]/);
      variables.push({ name, ...place, endColumn: place.column + name.length, need: "required" });
      if (!firstUses.has(path)) firstUses.set(path, place);
    }
  }

  function absent(path: string): never {
    throw missing(path, firstUses.get(path) ?? file.placeOf(0));
  }
  const render = faultless((row) =>
    messages.map(({ role, content }) => ({ role, content: substitute(content, row, absent) })),
  );
  return { variables, render };
}

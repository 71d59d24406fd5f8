// The value of a check that is written as text, as in a table's cell. People copy such checks from
// a suite, so its quotes, lists and maps keep their meaning. The YAML library is too heavy to load
// for every dataset, and would take `#7` for a comment.

import { isObject, tryParse } from "../json";
import type { TestKey } from "./check-keys";

const QUOTED = String.raw`'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"`;
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED})$`, "s");
const ITEM = new RegExp(String.raw`${QUOTED}|[^,\s][^,]*`, "gs");

export function inlineValue(test: TestKey | undefined, text: string): unknown {
  if (WHOLLY_QUOTED.test(text)) return unquoted(text);
  switch (test) {
    case "contains":
    case "containsAny":
    case "notContains":
    case "startsWith":
      // One word in brackets, such as [1] or [REDACTED], is more likely the text itself.
      return /^\[\s*["']|,/.test(text) ? (listIn(text) ?? text) : text;
    case "noPersonalData":
      return listIn(text) ?? itemsOf(text);
    case "length":
      return mapIn(text) ?? text;
    case "equals":
    case "notEquals": {
      const value = tryParse(text);
      return isObject(value) || Array.isArray(value) ? value : text;
    }
    default:
      return text;
  }
}

/** Double quotes around an escape that JSON lacks, such as `\d`, leave it as it is. */
function unquoted(text: string): string {
  if (!WHOLLY_QUOTED.test(text)) return text;
  const inner = text.slice(1, -1);
  if (text.startsWith("'")) return inner.replaceAll("''", "'");
  const parsed = tryParse(text);
  return typeof parsed === "string" ? parsed : inner;
}

function itemsOf(text: string): string[] {
  return (text.match(ITEM) ?? []).map((item) => unquoted(item.trim()));
}

function listIn(text: string): string[] | undefined {
  return text.startsWith("[") && text.endsWith("]") ? itemsOf(text.slice(1, -1)) : undefined;
}

function mapIn(text: string): Record<string, string> | undefined {
  if (!text.startsWith("{") || !text.endsWith("}")) return undefined;
  const members = text
    .slice(1, -1)
    .split(",")
    .map((member) => member.split(":").map((part) => unquoted(part.trim())));
  if (members.some(({ length }) => length !== 2)) return undefined;
  return Object.fromEntries(members.map(([key = "", value = ""]) => [key, value]));
}

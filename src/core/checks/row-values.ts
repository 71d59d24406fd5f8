// Checks that take their values from the row: `equalsColumn`, and those with `template: true`.
import type { Row } from "../datasets/row";
import { follow, isBlank, isList } from "../datasets/shapes/reading/values";
import { asText, isObject, type JsonObject, tryParse } from "../json";
import type { Check } from "./check";
import { PLACEHOLDER, placeholdersIn } from "./placeholders";

/** A template could otherwise repeat a long value until memory runs out. */
const MOST_FILLED_CHARACTERS = 1_000_000;

/** Every field of a row, under its own name and its standard one, with what a target has added. */
export function columnsOf({ content, bareInput, fields }: Row, judged = content): JsonObject {
  const { checks, ...standard } = content;
  const { contexts, steps } = judged;
  return {
    ...standard,
    ...(bareInput && { input: bareInput }),
    ...fields,
    ...(isObject(fields.vars) && fields.vars),
    ...(contexts !== content.contexts && { contexts }),
    ...(steps && steps !== content.steps && { steps }),
  };
}

/** The columns that a check names. */
export function columnsNamedBy(check: Check): string[] {
  if (check.type === "equalsColumn") return [check.column];
  return check.template ? placeholdersIn(check) : [];
}

/** Whether a verdict can depend on any field of the row, even one that no judge is shown. */
export function readsColumns(checks: readonly Check[] = []): boolean {
  return checks.some((check) => check.type === "script" || columnsNamedBy(check).length > 0);
}

export function columnValue(columns: JsonObject, name: string): unknown {
  return follow(columns, name)?.value;
}

/**
 * The check that this one is for a row. A value goes in once, as text, and never as the syntax of a
 * pattern. A `fault` reads on from the check's name.
 */
export function filledCheck(check: Check, columns: JsonObject): Check | { fault: string } {
  const values = new Map<string, unknown>();
  let characters = 0;
  for (const name of columnsNamedBy(check)) {
    const value = values.has(name) ? values.get(name) : columnValue(columns, name);
    if (!isUsable(value, check))
      return { fault: `needs a value in "${name}", and this row has none` };
    values.set(name, value);
    characters += asText(value).length;
    if (characters > MOST_FILLED_CHARACTERS) {
      return { fault: "takes more than a million characters from this row" };
    }
  }
  if (values.size === 0) return check;

  const fill = (text: string, write = (value: string): string => value): string =>
    text.replace(PLACEHOLDER, (_, name: string) => write(asText(values.get(name.trim()))));
  /** A text that is one placeholder stands for the value itself, which may be a list. */
  function valueOf(text: string): unknown {
    const [first] = text.matchAll(PLACEHOLDER);
    return first?.[0] === text ? values.get(first[1]?.trim() ?? "") : fill(text);
  }
  function fillJson(value: unknown): unknown {
    if (typeof value === "string") return valueOf(value);
    if (isList(value)) return value.map(fillJson);
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, fillJson(one)]));
  }

  const { not, path } = check;
  function equalTo(value: unknown, ignoreCase?: boolean): Check {
    return value === null || isList(value) || isObject(value)
      ? { type: "equalsJson", value: plain(value), not, path }
      : { type: "equals", values: [asText(value)], ignoreCase, not, path };
  }
  switch (check.type) {
    case "equalsColumn":
      return equalTo(values.get(check.column), check.ignoreCase);
    case "equals":
      return equalTo(valueOf(check.values[0] ?? ""), check.ignoreCase);
    case "equalsJson":
      return { ...check, value: plain(fillJson(check.value)) };
    case "regex":
      return { ...check, pattern: fill(check.pattern, literally) };
    default:
      if (!("values" in check)) return check;
      return { ...check, values: check.values.flatMap(valueOf).map(asText) };
  }
}

/** With its numbers as an answer's are read. */
function plain(value: unknown): unknown {
  return tryParse(asText(value));
}

/** Every answer contains an empty text, so a blank value would pass them all. */
function isUsable(value: unknown, { type, path }: Check): boolean {
  if (type !== "equalsColumn" && type !== "equals" && type !== "equalsJson") {
    return isList(value) ? value.length > 0 && !value.some(isBlank) : !isBlank(value);
  }
  // JSON can be expected to hold a null.
  return value === null ? path !== undefined || type === "equalsJson" : !isBlank(value);
}

/** As one group, so that a repeat after it takes all of it. */
function literally(text: string): string {
  return `(?:${text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")})`;
}

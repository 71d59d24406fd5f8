import { asText, isObject, type JsonObject, tryParse } from "../../../json";
import { excerpt } from "../../../text";
import { isBlank, listOf } from "../reading/values";

/** What one of promptfoo's assertions becomes. `check` is written as a suite would have it. */
export type Translation =
  { check: JsonObject } | { statements: string[] } | { unsupported: string };

const CHECKS = new Map<string, (value: unknown) => JsonObject>([
  ["equals", (value) => ({ equals: value })],
  ["contains", (value) => ({ contains: value })],
  ["icontains", (value) => ({ contains: value, ignoreCase: true })],
  ["contains-all", (value) => ({ contains: itemsIn(value) })],
  ["icontains-all", (value) => ({ contains: itemsIn(value), ignoreCase: true })],
  ["contains-any", (value) => ({ containsAny: itemsIn(value) })],
  ["icontains-any", (value) => ({ containsAny: itemsIn(value), ignoreCase: true })],
  ["starts-with", (value) => ({ startsWith: value })],
  ["regex", (value) => ({ regex: value })],
  ["is-json", (value) => (isBlank(value) ? { json: true } : { jsonSchema: value })],
  ["contains-json", (value) => ({ containsJson: isBlank(value) ? true : value })],
  ["word-count", (value) => ({ length: { ...range(value), unit: "words" } })],
]);

/** Each type that a model grades, and the words that make a statement of its value. */
export const STATEMENTS = new Map([
  ["llm-rubric", ""],
  ["g-eval", ""],
  ["model-graded-closedqa", ""],
  ["factuality", "The answer is consistent with these facts: "],
  ["model-graded-factuality", "The answer is consistent with these facts: "],
]);

export function isSupported(type: string): boolean {
  return CHECKS.has(type) || STATEMENTS.has(type);
}

/** A set without a threshold asks for no more than its members do. */
export function flattened(assertions: unknown): unknown[] {
  return listOf(assertions).flatMap((entry) =>
    isObject(entry) && entry.type === "assert-set" && entry.threshold === undefined
      ? flattened(entry.assert)
      : [entry],
  );
}

export function translate(assertion: unknown): Translation {
  if (!isObject(assertion) || typeof assertion.type !== "string") {
    return { unsupported: "An assertion that is kept elsewhere, or has no type," };
  }
  const { value, metric } = assertion;
  const not = assertion.type.startsWith("not-");
  const type = assertion.type.replace(/^not-/, "");
  const named = `The assertion "${excerpt(assertion.type, 40)}"`;
  if (type === "assert-set") return { unsupported: `${named} with a threshold` };
  if (!isSupported(type)) return { unsupported: named };
  const obstacle = obstacleIn(assertion, type);
  if (obstacle) return { unsupported: `${named} with ${obstacle}` };

  const check = CHECKS.get(type)?.(value);
  if (check)
    return { check: { ...check, not, name: isBlank(metric) ? undefined : asText(metric) } };
  const texts = listOf(value).map(asText);
  if (texts.length === 0) return { unsupported: `${named} without a value` };
  return { statements: statementsOf(STATEMENTS.get(type) ?? "", texts, not) };
}

export function statementsOf(opening: string, texts: string[], not: boolean): string[] {
  if (not) return [`The answer does not meet this: ${opening}${texts.join("; ")}`];
  return texts.map((text) => opening + text);
}

/** What would make the assertion mean something else here than it does in promptfoo. */
function obstacleIn({ value, transform, weight }: JsonObject, type: string): string | undefined {
  const texts = listOf(value).filter((item) => typeof item === "string");
  if (transform !== undefined) return "a transform";
  if (weight !== undefined && Number(asText(weight)) === 0) return "a weight of 0";
  if (texts.some((text) => /^(?:file:\/\/|package:)/.test(text))) return "a value from a file";
  if (texts.some((text) => /\{\{[^{}]{1,200}\}\}|\{% /.test(text))) return "a template";
  const isYaml = type.endsWith("-json") && texts.some((text) => !isObject(tryParse(text)));
  return isYaml ? "a schema in a text that is not JSON" : undefined;
}

export function itemsIn(value: unknown): unknown {
  if (typeof value !== "string") return value;
  // An item that holds a comma stands in double quotes.
  const found = [...value.matchAll(/"((?:[^"\\]|\\.)*)"|[^,\s][^,]*/g)];
  return found.map(([bare, quoted]) => quoted?.replace(/\\(["\\])/g, "$1") ?? bare.trim());
}

function range(value: unknown): JsonObject {
  return isObject(value) ? value : { min: value, max: value };
}

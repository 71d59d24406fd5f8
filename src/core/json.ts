import { isLosslessNumber, isSafeNumber, parse, stringify } from "lossless-json";

export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return (
    typeof value === "object" && value !== null && !Array.isArray(value) && !isLosslessNumber(value)
  );
}

/** JavaScript moves keys such as "5" to the front of an object, so their order is kept here. */
const writtenOrder = new WeakMap<JsonObject, string[]>();

export function isIndexLike(key: string): boolean {
  return /^\d+$/.test(key);
}

/** To be called before a reader adds a new key to an object. */
export function noteKey(object: JsonObject, key: string): void {
  const keys = writtenOrder.get(object);
  if (keys) keys.push(key);
  else if (isIndexLike(key)) writtenOrder.set(object, [...Object.keys(object), key]);
}

/** Gives the objects in a value the order of the same value as it was read into maps. */
export function noteOrder(value: unknown, ordered: unknown): void {
  if (Array.isArray(value) && Array.isArray(ordered))
    value.forEach((item, index) => noteOrder(item, ordered[index]));
  if (!isObject(value) || !(ordered instanceof Map)) return;
  writtenOrder.set(value, [...ordered.keys()].map(String));
  for (const [key, item] of ordered) noteOrder(value[String(key)], item);
}

/** An object's keys, in the order of the file that it was read from. */
export function keysOf(object: JsonObject): string[] {
  const keys = [...(writtenOrder.get(object) ?? []), ...Object.keys(object)];
  return [...new Set(keys)].filter((key) => Object.hasOwn(object, key));
}

/** Undefined where the text is not JSON. */
export function tryParse(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Undefined where the text is not a JSON object. */
export function tryParseObject(text: string): JsonObject | undefined {
  const value = tryParse(text);
  return isObject(value) ? value : undefined;
}

/** Unlike `JSON.parse`, keeps every digit, and throws where a key has two different values. */
export function parseExact(text: string): unknown {
  return parse(text);
}

/** Like `JSON.parse`, but a number that it would round, such as a long id, becomes text. */
export function parseWithoutRounding(text: string): unknown {
  return parse(text, null, (digits) => (isSafeNumber(digits) ? Number(digits) : digits));
}

/** Text as it is, and any other value as JSON. */
export function asText(value: unknown): string {
  return typeof value === "string" ? value : (stringify(value) ?? "");
}

/** JSON that does not depend on the order of keys. */
export function canonicalJson(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return stringify(value) ?? "null";
  const members = Object.keys(value)
    .filter((key) => value[key] !== undefined)
    .sort()
    .map((key) => `${JSON.stringify(key)}:${canonicalJson(value[key])}`);
  return `{${members.join(",")}}`;
}

/** Every string in a value, at any depth. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return Array.isArray(value) || isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}

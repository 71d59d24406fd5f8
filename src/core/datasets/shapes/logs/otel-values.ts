// OpenTelemetry's attributes, in each of the ways that exporters write them.

import { isObject, type JsonObject } from "../../../json";
import { structured } from "../reading/literal";
import { isList, listOf, member } from "../reading/values";

const SCALARS = ["string_value", "int_value", "double_value", "bool_value", "bytes_value"];

/** OTLP lists `{ key, value }`, and other exporters write an object. */
export function attributesIn(written: unknown): JsonObject {
  const value = structured(written);
  if (!isList(value)) return isObject(value) ? value : {};
  return Object.fromEntries(
    value.map((pair) => [String(member(pair, "key")), untyped(member(pair, "value"))]),
  );
}

/** The value inside OTLP's `{ stringValue: … }` and its kin. */
export function untyped(value: unknown): unknown {
  if (!isObject(value)) return value;
  if (Object.keys(value).length === 0) return null;
  const list = member(value, "array_value");
  if (list) return listOf(member(list, "values")).map(untyped);
  const map = member(value, "kvlist_value");
  if (map) return attributesIn(member(map, "values"));
  return member(value, ...SCALARS) ?? value;
}

/** The list that is spread over `PREFIX.0.role`, `PREFIX.0.content`, `PREFIX.1.role` and so on. */
export function indexed(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, [string, unknown][]>();
  for (const [key, value] of Object.entries(attributes)) {
    const [, index, name] =
      (key.startsWith(prefix) && /^\.(\d+)\.(.+)/.exec(key.slice(prefix.length))) || [];
    if (name === undefined) continue;
    const item = items.get(Number(index)) ?? [];
    items.set(Number(index), item);
    item.push([name, value]);
  }
  return [...items].sort(([a], [b]) => a - b).map(([, item]) => Object.fromEntries(item));
}

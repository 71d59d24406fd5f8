import { isObject } from "../core/json";
import type { JsonSchema } from "../core/models/model";

/** Keywords whose own keys are names, which may spell a keyword. */
const NAMED_SCHEMAS = ["properties", "$defs"];
const NESTED_SCHEMAS = ["items", "prefixItems", "anyOf", "oneOf", "allOf"];

/** A schema without the keywords that an API rejects. Replies are still checked in full here. */
export function withoutKeywords(schema: JsonSchema, unsupported: string[]): JsonSchema {
  function strip(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(strip);
    return isObject(value) ? withoutKeywords(value, unsupported) : value;
  }
  function within(keyword: string, value: unknown): unknown {
    if (NESTED_SCHEMAS.includes(keyword)) return strip(value);
    if (!NAMED_SCHEMAS.includes(keyword) || !isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, strip(inner)]));
  }
  const kept = Object.entries(schema).filter(([keyword]) => !unsupported.includes(keyword));
  return Object.fromEntries(kept.map(([keyword, value]) => [keyword, within(keyword, value)]));
}

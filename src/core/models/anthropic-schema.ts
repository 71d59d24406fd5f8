import { canonicalJson, isObject } from "../json";
import type { JsonSchema } from "./model";

const FORMATS = [
  "date-time",
  "time",
  "date",
  "duration",
  "email",
  "hostname",
  "uri",
  "ipv4",
  "ipv6",
  "uuid",
];
const KEPT = [
  "type",
  "title",
  "description",
  "required",
  "enum",
  "const",
  "$ref",
  "additionalProperties",
];
const NAMED_SCHEMAS = ["properties", "$defs", "definitions"];
const LISTS = ["anyOf", "allOf"];

/**
 * A schema within the subset that Anthropic can enforce. Objects are closed, and any other
 * constraint moves into the description, where the model can still read it.
 */
export function anthropicSchema(schema: JsonSchema): JsonSchema {
  // A schema that the API takes as it is keeps its bytes, and so its cached replies.
  const isTaken = canonicalJson(fit(schema, isTolerated)) === canonicalJson(schema);
  return isTaken ? schema : fit(schema, isEnforced);
}

function fit(schema: JsonSchema, isKept: typeof isEnforced): JsonSchema {
  function nested(value: unknown): unknown {
    if (Array.isArray(value)) return value.map(nested);
    return isObject(value) ? fit(value, isKept) : value;
  }
  const fitted: JsonSchema = {};
  const moved: string[] = [];
  for (const [keyword, value] of Object.entries(schema)) {
    if (NAMED_SCHEMAS.includes(keyword) && isObject(value)) {
      const entries = Object.entries(value).map(([name, inner]) => [name, nested(inner)]);
      fitted[keyword] = Object.fromEntries(entries);
    } else if (LISTS.includes(keyword) || (keyword === "items" && isObject(value))) {
      fitted[keyword] = nested(value);
    } else if (keyword === "oneOf" && !schema.anyOf) {
      fitted.anyOf = nested(value);
    } else if (isKept(keyword, value)) {
      fitted[keyword] = value;
    } else if (keyword !== "$schema") {
      moved.push(`${keyword}: ${JSON.stringify(value)}`);
    }
  }
  // The values say it all, and a list of types beside them is rejected.
  if (schema.enum && Array.isArray(schema.type)) delete fitted.type;
  if (schema.properties || [schema.type].flat().includes("object")) {
    fitted.properties ??= {};
    fitted.additionalProperties = false;
  }
  if (moved.length === 0) return fitted;
  const before = typeof schema.description === "string" ? `${schema.description}\n\n` : "";
  return { ...fitted, description: `${before}{${moved.join(", ")}}` };
}

function isEnforced(keyword: string, value: unknown): boolean {
  if (keyword === "format") return FORMATS.includes(String(value));
  if (keyword === "minItems") return value === 0 || value === 1;
  return KEPT.includes(keyword);
}

/** The API also takes these, and a pattern without lookarounds, word bounds or back references. */
function isTolerated(keyword: string, value: unknown): boolean {
  if (keyword === "pattern") return !/\(\?[=!<]|\\[bB1-9]/.test(String(value));
  return keyword === "default" || keyword === "$schema" || isEnforced(keyword, value);
}

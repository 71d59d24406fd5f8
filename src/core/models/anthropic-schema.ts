import { isObject } from "../json";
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
const KEPT = ["type", "title", "description", "required", "enum", "const", "$ref"];
const NAMED_SCHEMAS = ["properties", "$defs", "definitions"];
const LISTS = ["anyOf", "allOf"];

/**
 * A schema within the subset that Anthropic can enforce. Objects are closed, and any other
 * constraint moves into the description, where the model can still read it.
 */
export function anthropicSchema(schema: JsonSchema): JsonSchema {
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
    } else if (isEnforced(keyword, value)) {
      fitted[keyword] = value;
    } else {
      moved.push(`${keyword}: ${JSON.stringify(value)}`);
    }
  }
  if ([schema.type].flat().includes("object")) fitted.additionalProperties = false;
  if (moved.length === 0) return fitted;
  const before = typeof schema.description === "string" ? `${schema.description}\n\n` : "";
  return { ...fitted, description: `${before}{${moved.join(", ")}}` };
}

function nested(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(nested);
  return isObject(value) ? anthropicSchema(value) : value;
}

function isEnforced(keyword: string, value: unknown): boolean {
  if (keyword === "format") return FORMATS.includes(String(value));
  if (keyword === "minItems") return value === 0 || value === 1;
  return keyword === "additionalProperties" || KEPT.includes(keyword);
}

import { isObject, type JsonObject } from "../../json";

const SCALARS = ["string", "number", "integer", "boolean", "null"];
const FIELD = /^([^?(]*)(\?)?\s*(?:\((\w+)(?:,\s*(.*))?\))?$/;

/** Dotprompt's short schemas as JSON Schema. A name that only the author's code knows allows anything. */
export function toJsonSchema(schema: unknown): JsonObject {
  if (typeof schema === "string") return ofScalar(schema);
  if (!isObject(schema)) return {};
  const isFull = isObject(schema.properties) || ["object", "array"].includes(String(schema.type));
  if (isFull) return { type: "object", ...schema };

  const { "(*)": others, ...fields } = schema;
  const required: string[] = [];
  const properties = Object.entries(fields).map(([key, value]): [string, JsonObject] => {
    const [, name = key, optional, kind, description] = FIELD.exec(key) ?? [];
    if (!optional) required.push(name.trim());
    return [name.trim(), { ...ofKind(kind, value), ...(description && { description }) }];
  });
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    required,
    additionalProperties: others !== undefined && toJsonSchema(others),
  };
}

function ofKind(kind: string | undefined, value: unknown): JsonObject {
  if (kind === "array") return { type: "array", items: toJsonSchema(value) };
  return kind === "enum" ? { enum: value } : toJsonSchema(value);
}

function ofScalar(text: string): JsonObject {
  const [type = "", description] = text.split(/,\s*(.*)/s);
  const described = description ? { description } : {};
  if (type.endsWith("[]"))
    return { type: "array", items: ofScalar(type.slice(0, -2)), ...described };
  return SCALARS.includes(type) ? { type, ...described } : described;
}

/** The paths of the properties that a schema does not require. */
export function optionalPaths({ properties, required }: JsonObject): string[] {
  if (!isObject(properties)) return [];
  return Object.entries(properties).flatMap(([name, schema]) => {
    // Without the list, nothing was said, and a missing value is more likely a slip.
    if (Array.isArray(required) && !required.includes(name)) return [name];
    return isObject(schema) ? optionalPaths(schema).map((path) => `${name}.${path}`) : [];
  });
}

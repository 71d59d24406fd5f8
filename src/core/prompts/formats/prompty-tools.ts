import {
  connection,
  type ListedTool,
  readListedTool,
} from "../../datasets/shapes/reading/tool-definitions";
import { isObject, type JsonObject } from "../../json";

const TYPES = ["string", "integer", "number", "boolean", "array", "object"];

/** The top-level `tools` of a Prompty file, as Prompty 2 sends them to OpenAI. */
export function promptyTools(written: unknown): ListedTool[] {
  return named(written).map((tool) => {
    if (!isObject(tool) || isObject(tool.function)) return readListedTool(tool);
    const { id, name = id, type, kind = type ?? "function", description, parameters } = tool;
    if (kind !== "function") return connection(String(name ?? kind));
    const strict = tool.strict === true || undefined;
    const schema = isSchema(parameters) ? parameters : parametersOf(tool, strict === true);
    return readListedTool({ type: "function", name, description, parameters: schema, strict });
  });
}

/** Prompty takes a list, or a map by name. */
function named(written: unknown): unknown[] {
  if (!isObject(written)) return [written ?? []].flat();
  if (Array.isArray(written.properties)) return written.properties;
  return Object.entries(written).map(([name, value]) =>
    isObject(value) ? { name, ...value } : { name, kind: kindOf(value), input: value },
  );
}

/** A plain value in a map is an example. */
function kindOf(example: unknown): string {
  return Number.isInteger(example) ? "integer" : typeof example;
}

function isSchema(parameters: unknown): boolean {
  return isObject(parameters) && parameters.type === "object";
}

/** A bound parameter is filled by the author's program, and the model never sees it. */
function parametersOf({ parameters, bindings }: JsonObject, strict: boolean): unknown {
  const all = named(parameters).filter(isObject);
  if (all.length === 0) return undefined;
  const bound = named(bindings).map((binding) => isObject(binding) && binding.name);
  const free = all.filter(({ name }) => !bound.includes(name));
  return { type: "object", ...membersOf(free, strict), ...(strict && CLOSED) };
}

const CLOSED = { additionalProperties: false };

export function strictSchemaOf(members: JsonObject[]): JsonObject {
  return { type: "object", ...membersOf(members, true), ...CLOSED };
}

/** In a strict schema every member is required, and an optional one may be null. */
function membersOf(members: JsonObject[], strict: boolean): JsonObject {
  const required = members.filter((one) => strict || one.required).map(({ name }) => name);
  const properties = members.map((one) => [
    one.name,
    schemaOf({ ...one, nullable: one.nullable || (strict && !one.required) }, strict),
  ]);
  return { properties: Object.fromEntries(properties), ...(required.length > 0 && { required }) };
}

function schemaOf(property: JsonObject, strict: boolean): JsonObject {
  const { kind = property.type, description, enumValues = property.enum, items } = property;
  const type = TYPES.find((one) => one === (kind === "float" ? "number" : kind));
  const orNull = (values: unknown[], none: unknown): unknown[] =>
    property.nullable ? [...values.filter((value) => value !== null), none] : values;
  const schema: JsonObject = {};
  if (type) schema.type = property.nullable ? [type, "null"] : type;
  if (description) schema.description = description;
  if (Array.isArray(enumValues)) schema.enum = orNull(enumValues, null);
  if (type === "array")
    schema.items = schemaOf(isObject(items) ? items : { kind: "string" }, strict);
  if (type === "object") {
    Object.assign(schema, membersOf(named(property.properties).filter(isObject), strict), CLOSED);
  }
  for (const key of ["anyOf", "oneOf"]) {
    const branches = named(property[key]).filter(isObject);
    if (branches.length === 0) continue;
    const schemas = branches.map((branch) => schemaOf(branch, strict));
    schema[key] = orNull(schemas, { type: "null" });
  }
  return schema;
}

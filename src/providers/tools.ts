import { isObject, type JsonObject } from "../core/json";
import type { JsonSchema, ToolDefinition } from "../core/models/model";

/** Some APIs insist on a schema, even for a tool that takes nothing. */
export function parametersOf({ parameters }: ToolDefinition): JsonSchema {
  return { type: "object", ...(!parameters?.$ref && { properties: {} }), ...parameters };
}

/** Adds a request's tools to any in the params, which win where both have one name. */
export function withTools(
  fields: JsonObject,
  tools: ToolDefinition[] = [],
  inOwnForm: (tools: ToolDefinition[]) => unknown[],
  builtIn: unknown[] = [],
): JsonObject {
  const given = [fields.tools ?? []].flat();
  const names = given.flatMap(namesIn);
  const added = tools.filter(({ name }) => !names.includes(name));
  const entries = [...builtIn, ...(added.length > 0 ? inOwnForm(added) : [])];
  return entries.length === 0 ? fields : { ...fields, tools: [...given, ...entries] };
}

function namesIn(tool: unknown): unknown[] {
  if (!isObject(tool)) return [];
  const inner =
    tool.function ?? tool.toolSpec ?? tool.functionDeclarations ?? tool.function_declarations;
  return inner ? [inner].flat().flatMap(namesIn) : [tool.name];
}

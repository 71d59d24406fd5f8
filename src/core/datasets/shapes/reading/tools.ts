import { isObject } from "../../../json";
import type { Tool } from "../../row";
import { structured } from "./literal";
import { isTextList, listOf, member } from "./values";

/**
 * Reads names, or definitions as OpenAI, Anthropic, Gemini and MCP write them. Undefined where one
 * cannot be read: against half a list, a good call would look like one to an unknown tool.
 */
export function readTools(value: unknown): Tool[] | undefined {
  const given = structured(value);
  const items = typeof given === "string" ? splitNames(given) : listOf(given);
  const tools = items
    .flatMap((item) => listOf(member(item, "function_declarations") ?? item))
    .map(toTool);
  return tools.every((tool) => tool !== undefined) ? tools : undefined;
}

function splitNames(text: string): unknown[] {
  const names = text.trim().split(/\s*[,;\n]\s*/);
  return names.every((name) => /^[\w.-]*$/.test(name)) ? names : [{}];
}

function toTool(item: unknown): Tool | undefined {
  if (typeof item === "string") return { name: item };
  const wrapped = member(item, "function", "custom");
  const definition = isObject(wrapped) ? wrapped : item;
  const name = member(definition, "name", "tool_name", "tool") ?? builtInName(item);
  if (typeof name !== "string") return undefined;

  const tool: Tool = { name };
  const description = member(definition, "description");
  if (typeof description === "string") tool.description = description;
  const schema = structured(member(definition, "parameters", "input_schema")) ?? definition;
  const required = member(schema, "required");
  if (isTextList(required) && required.length > 0) tool.required = required;
  return tool;
}

/** A provider's own tool, such as `{ "type": "web_search" }`, has only a type. */
function builtInName(item: unknown): unknown {
  const type = member(item, "type");
  return type === "function" ? undefined : type;
}

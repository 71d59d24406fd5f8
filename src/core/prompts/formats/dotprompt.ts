import { readListedTool, readToolList } from "../../datasets/shapes/reading/tool-definitions";
import { isObject, type JsonObject } from "../../json";
import { MOST_STEPS } from "../../targets/variant";
import { compileBody } from "../engines/compile-body";
import { HandlebarsEngine } from "../engines/handlebars";
import { type JsonOutput, modelNamed, readParameters } from "../model-settings";
import type { PromptText } from "../prompt-text";
import { type Settings, splitFrontMatter } from "../settings";
import type { PromptTools, Template } from "../template";
import { readPromptTools } from "../tools";

/**
 * Comments, such as a licence, may stand before the front matter. A heading and a rule in Markdown
 * look the same, so after comments it must start with a key.
 */
export const OPENING =
  /^(?:\s*---[ \t]*\n|(?:#.*\n|[ \t]*\n)+---[ \t]*\n(?=(?:#.*\n|[ \t]*\n)*(?:[\w.-]+:[^]*\n)?---))/;

export async function parse(file: PromptText): Promise<Template> {
  const { settings, body } = splitFrontMatter(file, OPENING);
  const defaults = settings.map("input", "default");
  const inputs = {
    defaults,
    optional: new Set(optionalPaths(toJsonSchema(settings.get("input", "schema")))),
    threads: new Set(["history"]),
  };
  const engine = new HandlebarsEngine("dotprompt");
  return {
    ...(await compileBody(file, body, { engine, inputs, firstRole: "user" })),
    model: modelNamed(settings.text("model")),
    params: readParameters(settings, ["config"], readOutput(settings)),
    tools: toolsOf(settings),
    sample: Object.keys(defaults).length > 0 ? defaults : undefined,
  };
}

/** `tools` holds names, which the author's code defines unless `toolDefs` does. */
function toolsOf(settings: Settings): PromptTools | undefined {
  const defined = [settings.get("toolDefs") ?? []].flat().map((tool: unknown) => {
    if (!isObject(tool) || !isObject(tool.inputSchema)) return readListedTool(tool);
    return readListedTool({ ...tool, inputSchema: toJsonSchema(tool.inputSchema) });
  });
  const own = [...readToolList(settings.get("tools")), ...defined];
  const tools = readPromptTools(settings, ["config"], own);
  // Genkit counts the rounds of results, after which comes one more reply.
  const turns = settings.get("maxTurns");
  return typeof turns === "number" && turns >= 0
    ? { listed: [], ...tools, maxSteps: Math.min(Math.floor(turns) + 1, MOST_STEPS) }
    : tools;
}

function readOutput(settings: Settings): JsonOutput | undefined {
  const { format, schema: written } = settings.map("output");
  if (format !== "json" && (format !== undefined || written === undefined)) return undefined;
  const schema = toJsonSchema(written);
  if (schema.type !== undefined) return { schema };
  if (written !== undefined) {
    const message = "This schema is not in the file, so any JSON is asked for. Write it out here.";
    settings.warn(["output", "schema"], message);
  }
  return {};
}

const SCALARS = ["string", "number", "integer", "boolean", "null"];
const FIELD = /^([^?(]*)(\?)?\s*(?:\((\w+)(?:,\s*(.*))?\))?$/;

/** Dotprompt's short schemas as JSON Schema. A name that only the author's code knows allows anything. */
function toJsonSchema(schema: unknown): JsonObject {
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
function optionalPaths({ properties, required }: JsonObject): string[] {
  if (!isObject(properties)) return [];
  return Object.entries(properties).flatMap(([name, schema]) => {
    // Without the list, nothing was said, and a missing value is more likely a slip.
    if (Array.isArray(required) && !required.includes(name)) return [name];
    return isObject(schema) ? optionalPaths(schema).map((path) => `${name}.${path}`) : [];
  });
}

import { isObject, type JsonObject } from "../../json";
import { compileBody, type Inputs } from "../engines/compile-body";
import type { Engine } from "../engines/engine";
import { type JsonOutput, modelNamed, readParameters } from "../model-settings";
import { Mistake, type PromptText } from "../prompt-text";
import { type Settings, splitFrontMatter } from "../settings";
import type { Template } from "../template";
import { readPromptTools } from "../tools";
import { readMediaInputs } from "./prompty-media";
import { resolveReferences } from "./prompty-references";
import { promptyTools, strictSchemaOf } from "./prompty-tools";

type Property = JsonObject & { name: string };

const PROPERTY_KEYS = ["type", "kind", "default", "description", "required", "sample", "example"];
const OWN_ADDRESS = /^https:\/\/api\.(openai|anthropic)\.com(\/|$)/;

/** Versions 1 and 2 differ in their front matter alone. */
export async function parse(file: PromptText): Promise<Template> {
  const { settings, body } = splitFrontMatter(file);
  await resolveReferences(settings);
  const properties = readProperties(settings.get("inputs"));
  const inputs = inputsOf(properties);
  const examples = valuesOf(properties, ({ example, sample }) => example ?? sample);
  const sample = { ...inputs.defaults, ...examples, ...settings.map("sample") };
  const parameters = ["model", settings.get("model", "options") ? "options" : "parameters"];
  const kind = kindOf(settings);
  const engine = await engineOf(settings, kind);
  if (/^jinja/i.test(kind)) {
    inputs.defaults = inputsOf(readProperties(settings.withDecimals("inputs"))).defaults;
  }
  return {
    media: readMediaInputs(settings, properties, engine, body),
    ...(await compileBody(file, body, { engine, inputs, firstRole: "system" })),
    model: modelOf(settings),
    params: readParameters(settings, parameters, outputOf(settings)),
    tools: readPromptTools(settings, parameters, promptyTools(settings.get("tools"))),
    sample: Object.keys(sample).length > 0 ? sample : undefined,
  };
}

function kindOf(settings: Settings): string {
  const paths = [["format", "kind"], ["format"], ["type"], []];
  return paths.map((path) => settings.text("template", ...path)).find(Boolean) ?? "jinja2";
}

async function engineOf(settings: Settings, kind: string): Promise<Engine> {
  if (/^(jinja2?|nunjucks)$/i.test(kind)) {
    const { Jinja } = await import("../engines/jinja");
    return new Jinja(/^n/i.test(kind) ? "nunjucks" : "jinja");
  }
  if (kind === "mustache")
    return new (await import("../engines/handlebars")).HandlebarsEngine(kind);
  const message = `"${kind}" templates are not read. Use jinja2 or mustache.`;
  throw new Mistake(settings.placeOf("template"), message);
}

/** They come as a list, or as a map in which a plain value is the default. */
function readProperties(written: unknown): Property[] {
  if (Array.isArray(written)) {
    return written.filter(
      (item): item is Property => isObject(item) && typeof item.name === "string",
    );
  }
  if (!isObject(written)) return [];
  if (Array.isArray(written.properties)) return readProperties(written.properties);
  return Object.entries(written).map(([name, value]) =>
    isObject(value) && PROPERTY_KEYS.some((key) => key in value)
      ? { ...value, name }
      : { name, default: value },
  );
}

function valuesOf(properties: Property[], pick: (property: Property) => unknown): JsonObject {
  const entries = properties.map((property) => [property.name, pick(property)] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null));
}

function inputsOf(properties: Property[]): Inputs {
  const threads = properties.filter(({ kind, type }) => (kind ?? type) === "thread");
  const optional = properties.filter(
    (property) => property.required === false || (threads.includes(property) && !property.required),
  );
  return {
    defaults: valuesOf(properties, (property) => property.default),
    optional: new Set(optional.map(({ name }) => name)),
    threads: new Set(threads.map(({ name }) => name)),
  };
}

/** The file's address is never used, so a model that lives at another one is not offered. */
function modelOf(settings: Settings): string | undefined {
  const first = (...paths: string[]): string | undefined =>
    paths.map((path) => settings.text("model", ...path.split("."))).find(Boolean);
  const name = first(
    "id",
    "configuration.azure_deployment",
    "configuration.name",
    "configuration.model",
  );
  const model = modelNamed(name ?? settings.text("model"), first("provider", "configuration.type"));
  const address = first("connection.endpoint", "configuration.base_url");
  const isElsewhere = address !== undefined && !OWN_ADDRESS.test(address);
  return isElsewhere && !model?.startsWith("azure:") ? undefined : model;
}

/** Only version 2 asks the model for its `outputs`. */
function outputOf(settings: Settings): JsonOutput | undefined {
  const properties = readProperties(settings.get("outputs"));
  if (properties.length === 0 || !properties.every(({ kind }) => kind)) return undefined;
  const forChat = { name: "structured_output", strict: true, schema: strictSchemaOf(properties) };
  return { schema: schemaOf({ kind: "object", properties }), forChat };
}

function schemaOf({ kind, description, enumValues, items, properties }: JsonObject): JsonObject {
  const members = readProperties(properties);
  return {
    type: kind === "float" ? "number" : kind,
    ...(description !== undefined && { description }),
    ...(enumValues !== undefined && { enum: enumValues }),
    ...(kind === "array" && { items: isObject(items) ? schemaOf(items) : {} }),
    ...(members.length > 0 && {
      properties: valuesOf(members, schemaOf),
      required: members.filter(({ required }) => required !== false).map(({ name }) => name),
      additionalProperties: false,
    }),
  };
}

import { isObject, type JsonObject } from "../json";
import { anthropicSchema } from "../models/anthropic-schema";
import { parseModelName } from "../models/model-name";
import { plainName } from "../text";
import type { Path, Settings } from "./settings";
import type { Template } from "./template";
import { isAboutTools, readPromptTools } from "./tools";

const VENDORS = new Map([
  ["openai", "openai"],
  ["azure", "azure"],
  ["azureopenai", "azure"],
  ["foundry", "azure"],
  ["anthropic", "anthropic"],
  ["bedrock", "bedrock"],
  ["awsbedrock", "bedrock"],
  ["amazonbedrock", "bedrock"],
  ["google", "gemini"],
  ["googleai", "gemini"],
  ["groq", "groq"],
  ["ollama", "ollama"],
]);

const FAMILIES: [RegExp, string][] = [
  [/^(gpt-|o\d)/, "openai"],
  [/^claude-/, "anthropic"],
  [/^gemini-/, "google"],
];

/** `PROVIDER:MODEL` for a name such as `openai/MODEL`, where the provider is plain to see. */
export function modelNamed(name: string | undefined, vendor?: string): string | undefined {
  if (!name) return undefined;
  if (vendor !== undefined) {
    const provider = VENDORS.get(plainName(vendor));
    return provider && `${provider}:${name}`;
  }
  if (name.includes(":") && "provider" in parseModelName(name)) return name;
  const [prefix, ...rest] = name.split("/");
  if (rest.length > 0) return modelNamed(rest.join("/"), prefix);
  return modelNamed(name, FAMILIES.find(([family]) => family.test(name))?.[1] ?? "");
}

type Api = "chat" | "anthropic" | "bedrock" | "gemini" | "ollama";

/** Each setting's name in each API that has it. Nothing else in a prompt file shapes a request. */
const PARAMETERS: Partial<Record<Api, string>>[] = [
  {
    chat: "temperature",
    anthropic: "temperature",
    bedrock: "temperature",
    gemini: "temperature",
    ollama: "temperature",
  },
  {
    chat: "max_tokens",
    anthropic: "max_tokens",
    bedrock: "maxTokens",
    gemini: "maxOutputTokens",
    ollama: "num_predict",
  },
  { chat: "top_p", anthropic: "top_p", bedrock: "topP", gemini: "topP", ollama: "top_p" },
  { anthropic: "top_k", bedrock: "top_k", gemini: "topK", ollama: "top_k" },
  {
    chat: "stop",
    anthropic: "stop_sequences",
    bedrock: "stopSequences",
    gemini: "stopSequences",
    ollama: "stop",
  },
  { chat: "seed", gemini: "seed", ollama: "seed" },
  { chat: "frequency_penalty", gemini: "frequencyPenalty", ollama: "frequency_penalty" },
  { chat: "presence_penalty", gemini: "presencePenalty", ollama: "presence_penalty" },
  { chat: "reasoning_effort" },
  { gemini: "thinkingConfig" },
  { gemini: "safetySettings" },
];

/** A request for JSON, in the terms of OpenAI's `json_schema`. Without a schema, any JSON will do. */
export interface JsonOutput {
  name?: unknown;
  strict?: unknown;
  schema?: unknown;
  /** In place of the above, for OpenAI's API and those like it. */
  forChat?: JsonOutput;
}

/** Reads the map of parameters at `path`, and gives them as each provider names them. */
export function readParameters(
  settings: Settings,
  path: Path,
  output?: JsonOutput,
  written = settings.map(...path),
): (provider: string) => JsonObject {
  const { additionalProperties: more, ...own } = written;
  const known: [Partial<Record<Api, string>>, unknown][] = [];
  let json = output;
  for (const [key, value] of Object.entries({ ...(isObject(more) && more), ...own })) {
    const name = plainName(key);
    const names = namesOf(key);
    if (names) known.push([names, name.startsWith("stop") ? [value].flat() : value]);
    else if (name === "responseformat") json ??= jsonOutputOf(value);
    else if (!isAboutTools(key)) {
      const message = `"${key}" is not sent to the model. To send it, add it to the target's params.`;
      settings.warn([...path, key], message);
    }
  }

  return (provider) => {
    const api = apiOf(provider);
    const params = json ? jsonParameters(api, (api === "chat" && json.forChat) || json) : {};
    for (const [{ [api]: name }, value] of known) if (name) params[name] = value;
    return params;
  };
}

function apiOf(provider: string): Api {
  return (
    (["anthropic", "bedrock", "gemini", "ollama"] as const).find((own) => own === provider) ??
    "chat"
  );
}

/** What a provider calls a setting, however it is spelt. Undefined if it has none such. */
export function parameterName(key: string, provider: string): string | undefined {
  return namesOf(key)?.[apiOf(provider)];
}

function namesOf(key: string): Partial<Record<Api, string>> | undefined {
  const name = plainName(key).replace("maxcompletiontokens", "maxtokens");
  return PARAMETERS.find((row) => Object.values(row).map(plainName).includes(name));
}

const GROUPS = /^(config|(model)?(parameters|params)|model(config|settings|kwargs))$/;

/** Whether `readLooseSettings` reads this key. */
export function isLooseSetting(key: string): boolean {
  const name = plainName(key);
  const isNamed = /^(model|provider|responseformat)$/.test(name) || GROUPS.test(name);
  return isNamed || isAboutTools(key) || namesOf(key) !== undefined;
}

/** For a file with no layout of its own. Keys that are no settings, such as a title, are left alone. */
export function readLooseSettings(
  settings: Settings,
): Pick<Template, "model" | "params" | "tools"> {
  const entries = Object.entries(settings.values);
  const [group] =
    entries.find(([key, value]) => GROUPS.test(plainName(key)) && isObject(value)) ?? [];
  const path = group === undefined ? ["model", "parameters"] : [group];
  const loose = [...entries, ...Object.entries(settings.map("model"))].filter(
    ([key, value]) => namesOf(key) ?? (plainName(key) === "responseformat" && isObject(value)),
  );
  const written = { ...Object.fromEntries(loose), ...settings.map(...path) };
  const name = settings.text("model") ?? settings.text("model", "name");
  return {
    // VS Code's names, such as "MODEL (copilot)", are not those of an API.
    model: name?.includes(" ") ? undefined : modelNamed(name, settings.text("provider")),
    tools: readPromptTools(settings, path),
    ...(Object.keys(written).length > 0 && {
      params: readParameters(settings, path, undefined, written),
    }),
  };
}

function jsonOutputOf(format: unknown): JsonOutput | undefined {
  if (!isObject(format) || format.type === "text") return undefined;
  return isObject(format.json_schema) ? format.json_schema : {};
}

function jsonParameters(api: Api, { name = "output", strict, schema }: JsonOutput): JsonObject {
  const hasSchema = isObject(schema);
  switch (api) {
    case "gemini":
      return {
        responseMimeType: "application/json",
        ...(hasSchema && { responseJsonSchema: schema }),
      };
    case "ollama":
      return { format: hasSchema ? schema : "json" };
    case "anthropic":
      return hasSchema
        ? { output_config: { format: { type: "json_schema", schema: anthropicSchema(schema) } } }
        : {};
    case "bedrock": {
      if (!hasSchema) return {};
      const jsonSchema = { name, schema: JSON.stringify(anthropicSchema(schema)) };
      return { outputConfig: { textFormat: { type: "json_schema", structure: { jsonSchema } } } };
    }
    case "chat": {
      const described = { name, schema, ...(strict !== undefined && { strict }) };
      const format = { type: "json_schema", json_schema: described };
      return { response_format: hasSchema ? format : { type: "json_object" } };
    }
  }
}

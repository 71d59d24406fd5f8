// A config's providers, as our targets and judges. No key is taken from the config: it can only name
// a variable, which goes to an address of the config's choosing once the user has allowed that.

import { isObject, type JsonObject } from "../json";
import type { ModelSpec } from "../models/model";
import { parameterName } from "../prompts/model-settings";
import type { TargetSpec } from "../targets/variant";
import { type Config, type Entry, FILE, withoutScheme } from "./config";
import { type Addresses, addressIn, keyVariableIn } from "./environment";
import { programOf } from "./programs";
import type { ProviderSteps } from "./test";

export interface Provider {
  id: string;
  label?: string;
  /** The map that holds its `config`, `transform` and `prompts`. */
  entry: Entry;
}

interface Vendor {
  provider: string;
  /** The variables that may hold its address. */
  addresses?: string[];
  /** For a host that speaks OpenAI's API. */
  host?: { baseUrl: string; apiKeyEnv: string };
}

function hosted(baseUrl: string, apiKeyEnv: string): Vendor {
  return { provider: "openai-compatible", host: { baseUrl, apiKeyEnv } };
}

const VENDORS: Record<string, Vendor> = {
  openai: { provider: "openai", addresses: ["OPENAI_API_BASE_URL", "OPENAI_BASE_URL"] },
  anthropic: { provider: "anthropic", addresses: ["ANTHROPIC_BASE_URL"] },
  azure: { provider: "azure", addresses: ["AZURE_API_BASE_URL", "AZURE_OPENAI_BASE_URL"] },
  azureopenai: { provider: "azure", addresses: ["AZURE_API_BASE_URL", "AZURE_OPENAI_BASE_URL"] },
  google: { provider: "gemini", addresses: ["GOOGLE_API_BASE_URL"] },
  bedrock: { provider: "bedrock" },
  groq: { provider: "groq" },
  ollama: { provider: "ollama", addresses: ["OLLAMA_BASE_URL"] },
  openrouter: hosted("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
  togetherai: hosted("https://api.together.xyz/v1", "TOGETHER_API_KEY"),
  deepseek: hosted("https://api.deepseek.com/v1", "DEEPSEEK_API_KEY"),
  mistral: hosted("https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
  xai: hosted("https://api.x.ai/v1", "XAI_API_KEY"),
};

const MODEL_ID = /^([a-z]+):(?:(chat|messages|responses|converse|embeddings?):)?(.+)$/;
const NOT_CHAT =
  /^(completion|assistant|image|realtime|audio|video|moderation|transcription|agents?|codex[\w-]*|live|kb):/;
/** These take no temperature, and promptfoo gives them no limit on tokens. */
const REASONING = /(^|\/)(o\d|gpt-[5-9])/;
/** Sent under their own names. */
const OWN_NAMES =
  /^(max_completion_tokens|response_format|verbosity|user|service_tier|thinking|num_ctx|format|think|repeat_penalty|responseMimeType)$/;
/** Maps whose members are sent as they are. */
const GROUPS = /^(passthrough|extra_body|generationConfig)$/;
/** Read elsewhere, or of no effect on a reply. */
const NOT_SENT =
  /^(api(BaseUrl|Host|Key|KeyEnvar|KeyRequired|Version)|headers|region|omitDefaults|showThinking|maxRetries|stream)$/;

export async function readProviders({ providers }: Config): Promise<Provider[]> {
  const isFile = (text: string): boolean => text.startsWith(FILE) && /\.(ya?ml|json)$/.test(text);
  return (await providers.loaded(isFile)).map(providerIn);
}

/** It is an id, a map with an id, or a map from its id to its settings. */
export function providerIn(item: Entry): Provider {
  const [key] = item.keys;
  const isKeyed = key !== undefined && item.keys.length === 1 && isObject(item.at(key).value);
  const entry = isKeyed ? item.at(key) : item;
  const id = isKeyed ? key : (key === undefined ? item : item.at("id")).text();
  if (!id) throw item.error("This provider has no id. Add one, such as id: openai:MODEL.");
  return { id, label: entry.at("label").text(), entry };
}

/** `ofPrompt` is the `config` of the prompt that it answers, which wins over its own. */
export async function targetOf(
  provider: Provider,
  addresses: Addresses,
  ofPrompt?: Entry,
): Promise<{ target: TargetSpec; steps: ProviderSteps }> {
  const { entry } = provider;
  if (entry.at("delay").value)
    entry.at("delay").notice("delay is not used. Calls slow down when the server asks.");
  let made = programOf(provider, addresses);
  if (!made) {
    const model = await modelOf(provider, addresses, ofPrompt);
    const format = model.params?.response_format;
    const json = (isObject(format) && format.type === "json_schema") || undefined;
    made = { target: withDefaults(model, entry.at("config")), steps: { json } };
  }
  const transform = await entry.at("transform").transform();
  if (transform) made.steps.transforms = [...(made.steps.transforms ?? []), transform];
  return made;
}

/** `PROVIDER:MODEL`, where the provider is one of ours. */
export function modelNameOf({ id }: Provider): string | undefined {
  const [, prefix = "", , name = ""] = MODEL_ID.exec(id) ?? [];
  const isChat = Object.hasOwn(VENDORS, prefix) && !NOT_CHAT.test(name);
  return isChat ? `${VENDORS[prefix]?.provider}:${name}` : undefined;
}

export async function modelOf(
  provider: Provider,
  addresses: Addresses,
  ofPrompt?: Entry,
): Promise<ModelSpec> {
  const { id, entry } = provider;
  const [, prefix = "", api] = MODEL_ID.exec(id) ?? [];
  const [model, vendor] = [modelNameOf(provider), VENDORS[prefix]];
  if (!model || !vendor) {
    throw entry.error(
      `The provider ${id} is not supported. Use openai:chat:MODEL with an apiBaseUrl, exec: or http, or name another with --target or --judge.`,
    );
  }
  const config = entry.at("config");
  const [host, region] = [config.at("apiHost").text(), config.at("region").text()];
  let baseUrl =
    (host &&
      addressIn(
        config.at("apiHost").with(`https://${host}${prefix === "openai" ? "/v1" : ""}`),
        addresses,
      )) ??
    addressIn(config.at("apiBaseUrl"), addresses) ??
    vendor.addresses?.map((name) => addressNamed(name, entry, addresses)).find(Boolean) ??
    vendor.host?.baseUrl;
  if (region && prefix === "bedrock") baseUrl ??= `https://bedrock-runtime.${region}.amazonaws.com`;
  if (api === "responses")
    baseUrl = `${baseUrl?.replace(/\/$/, "") ?? "https://api.openai.com/v1"}/responses`;
  const params = {
    ...(await paramsOf(config, vendor.provider)),
    ...(ofPrompt && (await paramsOf(ofPrompt, vendor.provider))),
  };
  return {
    model,
    baseUrl,
    apiKeyEnv:
      config.at("apiKeyEnvar").text() ??
      keyVariableIn(config.at("apiKey")) ??
      vendor.host?.apiKeyEnv,
    headers: headersOf(config.at("headers")),
    params: Object.keys(params).length > 0 ? params : undefined,
  };
}

/** The provider's own `env` comes first, then the config's, then the user's. */
function addressNamed(name: string, provider: Entry, addresses: Addresses): string | undefined {
  const places = [provider, provider.config.root].map((owner) => owner.at("env").at(name));
  return addressIn(
    places.find(({ isGiven }) => isGiven) ?? provider.with(addresses(name)),
    addresses,
  );
}

function headersOf(entry: Entry): ModelSpec["headers"] {
  const headers = Object.keys(entry.map()).map((name): [string, string | { env: string }] => {
    const value = entry.at(name).text() ?? "";
    if (!value.includes("{{")) return [name, value];
    const env = keyVariableIn(entry.at(name));
    if (env) return [name, { env }];
    throw entry
      .at(name)
      .error(
        "A header is either plain text or one {{env.NAME}}. Put its whole value in that variable.",
      );
  });
  return headers.length > 0 ? Object.fromEntries(headers) : undefined;
}

async function paramsOf(config: Entry, provider: string): Promise<JsonObject> {
  const params: JsonObject = {};
  for (const key of Object.keys(config.map())) {
    const entry = config.at(key);
    if (NOT_SENT.test(key) || !entry.isGiven) continue;
    const name = OWN_NAMES.test(key) ? key : parameterName(key, provider);
    if (name === undefined && !GROUPS.test(key)) {
      throw entry.error(
        /^(tool|function)/.test(key)
          ? `"${key}" is not supported in a config. Test tool calls with a suite that has tools and mode: agent.`
          : `"${key}" is not a setting that is known for ${provider}. To send it as it is, put it under passthrough.`,
      );
    }
    const { value: written } = entry;
    const value =
      typeof written === "string" && written.startsWith(FILE)
        ? await entry.data(withoutScheme(written))
        : written;
    if (/\{\{|"file:\/\//.test(JSON.stringify(value)))
      throw entry.error(
        `"${key}" holds a template or a file's name, which is not filled. Write its value here.`,
      );
    Object.assign(params, name === undefined ? entry.with(value).map() : { [name]: value });
  }
  return params;
}

/** What promptfoo sends where a config does not say. */
function withDefaults(spec: ModelSpec, config: Entry): ModelSpec {
  const { model, params = {} } = spec;
  const isOpenAi = /^(openai|openai-compatible|azure|groq):/.test(model);
  const takesThem = isOpenAi
    ? !REASONING.test(model.replace(/^.*?:/, ""))
    : model.startsWith("anthropic:") && !params.thinking;
  if (!takesThem || config.at("omitDefaults").value) return spec;
  const limit = "max_completion_tokens" in params ? {} : { max_tokens: 1024 };
  return { ...spec, params: { temperature: 0, ...limit, ...params } };
}

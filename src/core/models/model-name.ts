import { CUSTOM } from "../custom/registry";
import { EXAMPLE_MODEL } from "./example-models";
import { OFFLINE } from "./model";

export const PROVIDER_NAMES = [
  "openai",
  "openai-compatible",
  "azure",
  "anthropic",
  "bedrock",
  "gemini",
  "groq",
  "ollama",
  "vscode",
  OFFLINE,
] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

export interface ModelName {
  provider: ProviderName | typeof CUSTOM;
  /** What the provider calls the model. It may hold colons of its own. */
  model: string;
}

/** The problem reads on from the name of the setting that gave `name`. */
export function parseModelName(name: string): ModelName | { problem: string } {
  if (name === OFFLINE) return { provider: OFFLINE, model: "" };
  const [prefix, ...rest] = name.split(":");
  const model = rest.join(":").trim();
  if (prefix === CUSTOM && model !== "") return { provider: CUSTOM, model };
  const providers = PROVIDER_NAMES.filter((provider) => provider !== OFFLINE);
  const provider = providers.find((known) => known === prefix);
  if (provider && model !== "") return { provider, model };
  return {
    problem:
      `"${name}" is not a model. Write ${OFFLINE}, or PROVIDER:MODEL (as in ${EXAMPLE_MODEL}) ` +
      `with one of the providers ${providers.join(", ")}.`,
  };
}

import { UserError } from "../../core/errors";
import type { EmbeddingModel } from "../../core/models/model";
import { type ModelName, parseModelName } from "../../core/models/model-name";
import type { ModelOptions } from "../provider";
import { PROVIDERS } from "../providers";
import type { EmbeddingApi } from "./embedding-model";
import { ollamaEmbeddings } from "./ollama";
import { azureEmbeddings, openaiEmbeddings } from "./openai";

const APIS: Partial<Record<ModelName["provider"], EmbeddingApi>> = {
  openai: openaiEmbeddings,
  "openai-compatible": openaiEmbeddings,
  azure: azureEmbeddings,
  ollama: ollamaEmbeddings,
};

/** How to make this embedding model. It is asked first, so that no key is sought in vain. */
export function embeddingsOf(modelName: string): (options: ModelOptions) => EmbeddingModel {
  const parsed = parseModelName(modelName);
  if ("problem" in parsed) throw new UserError(`The embedding model ${parsed.problem}`);
  const api = APIS[parsed.provider];
  if (!api) {
    const able = Object.keys(APIS).join(", ");
    throw new UserError(`${modelName} cannot make embeddings. Use a model of one of: ${able}.`);
  }
  const provider = PROVIDERS[parsed.provider];
  return (options) => {
    // Whether calls are paid for, and how many the server bears, is as for its chat models.
    const { name, endpoint, identity, paid, maxConcurrency } = provider.create(options);
    const headers = provider.server?.headers(options.key) ?? {};
    return { name, endpoint, identity, paid, maxConcurrency, ...api(options, headers) };
  };
}

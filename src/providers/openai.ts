import { EXAMPLE_MODELS } from "../core/models/example-models";
import { hasPath } from "./address";
import { CHAT_LIMITS, chatCompletions, modelsCatalog } from "./chat-completions";
import { bearer } from "./http";
import { openaiModel } from "./openai-model";
import type { Provider } from "./provider";
import { responses } from "./responses";

export const openai: Provider = {
  title: "OpenAI",
  exampleModel: EXAMPLE_MODELS.openai,
  server: {
    defaultBaseUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    keyRequired: true,
    hasResponses: true,
    normalize: (baseUrl) => (hasPath(baseUrl) ? baseUrl : `${baseUrl}/v1`),
    headers: bearer,
    catalog: modelsCatalog,
  },
  create: (options) => openaiModel(options, chatCompletions(options), responses(options)),
};

export const openaiCompatible: Provider = {
  title: "OpenAI-compatible server",
  server: {
    exampleBaseUrl: "http://localhost:8000/v1",
    keyVariable: "OPENAI_COMPATIBLE_API_KEY",
    keyRequired: false,
    hasResponses: true,
    headers: bearer,
    catalog: modelsCatalog,
  },
  create: (options) =>
    openaiModel(
      options,
      { ...chatCompletions(options), limitNames: CHAT_LIMITS.toReversed() },
      responses(options),
    ),
};

import { EXAMPLE_MODELS } from "../core/models/example-models";
import { hasPath } from "./address";
import { chatCompletions, modelsCatalog } from "./chat-completions";
import { bearer } from "./http";
import { httpModel } from "./http-model";
import type { Provider } from "./provider";

export const openai: Provider = {
  title: "OpenAI",
  exampleModel: EXAMPLE_MODELS.openai,
  server: {
    defaultBaseUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    keyRequired: true,
    normalize: (baseUrl) => (hasPath(baseUrl) ? baseUrl : `${baseUrl}/v1`),
    headers: bearer,
    catalog: modelsCatalog,
  },
  create: (options) => httpModel(options, chatCompletions(options)),
};

export const openaiCompatible: Provider = {
  title: "OpenAI-compatible server",
  server: {
    exampleBaseUrl: "http://localhost:8000/v1",
    keyVariable: "OPENAI_COMPATIBLE_API_KEY",
    keyRequired: false,
    headers: bearer,
    catalog: modelsCatalog,
  },
  create: (options) =>
    httpModel(options, {
      ...chatCompletions(options),
      limitNames: ["max_tokens", "max_completion_tokens"],
    }),
};

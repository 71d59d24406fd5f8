import { asText } from "../core/json";
import { EXAMPLE_MODELS } from "../core/models/example-models";
import type { ModelReply } from "../core/models/model";
import { hasPath } from "./address";
import { chatCompletions, modelsCatalog } from "./chat-completions";
import { cutOff, ServerFailure } from "./failures";
import { bearer } from "./http";
import { httpModel } from "./http-model";
import type { Provider } from "./provider";

/** Their thinking can use up Groq's own limit of 2,048 tokens before the answer starts. */
const REASONING_MODEL = /gpt-oss|qwen3|qwq|deepseek-r1|minimax/i;
/** No higher, as Groq counts the limit against a minute's tokens, of which a free account has few. */
const REASONING_MAX_TOKENS = 4096;

export const groq: Provider = {
  title: "Groq",
  exampleModel: EXAMPLE_MODELS.groq,
  server: {
    defaultBaseUrl: "https://api.groq.com/openai/v1",
    keyVariable: "GROQ_API_KEY",
    keyRequired: true,
    normalize: (baseUrl) =>
      hasPath(baseUrl) ? baseUrl.replace(/\/openai$/, "/openai/v1") : `${baseUrl}/openai/v1`,
    headers: bearer,
    catalog: modelsCatalog,
  },
  create(options) {
    const chat = chatCompletions(options);
    return httpModel(options, {
      ...chat,
      defaultMaxTokens: REASONING_MODEL.test(options.model) ? REASONING_MAX_TOKENS : undefined,
      call: (...request) => chat.call(...request).catch(failedGeneration),
    });
  },
};

/** Groq answers 400 when its model writes bad JSON. That is a reply, and can be repaired. */
function failedGeneration(error: unknown): ModelReply {
  const fault = error instanceof ServerFailure ? error.fault : undefined;
  if (fault?.codes.includes("tool_use_failed")) {
    const what = "The model wrote a tool call that is not valid";
    const cure = "Make the tools' descriptions clearer, or use a stronger model.";
    throw new ServerFailure(fault, { code: "invalid-call", remedy: "fail-row", what, cure });
  }
  if (!fault?.codes.includes("json_validate_failed")) throw error;
  const reply = { text: asText(fault.error.failed_generation ?? "") };
  if (reply.text.startsWith("max completion tokens reached")) throw cutOff(reply);
  return reply;
}

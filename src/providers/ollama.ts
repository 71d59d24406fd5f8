import * as z from "zod";
import type { JsonObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import type { Model, ModelReply } from "../core/models/model";
import { isLocal } from "./address";
import { verdictInThinking } from "./chat-completions";
import { ServerFailure } from "./failures";
import { bearer, postJson, readBody } from "./http";
import { httpModel, regroup, ungroup } from "./http-model";
import { ollamaAddress } from "./ollama-host";
import { ContextWindow } from "./ollama-window";
import type { ModelOptions, Provider } from "./provider";
import { cutOff, unlessEmpty } from "./unusable";

const TOP_LEVEL_FIELDS = [
  "format",
  "think",
  "keep_alive",
  "logprobs",
  "top_logprobs",
  "truncate",
  "shift",
];
/** Ollama queues what it cannot run at once, and a call's time would run out in that queue. */
const LOCAL_CONCURRENCY = 4;
const LARGER_WINDOW = "raise num_ctx in the judge's params, up to the model's own limit";

const chatSchema = z.object({
  message: z.object({ content: z.string().default(""), thinking: z.string().optional() }),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

const listSchema = z.object({ models: z.array(z.object({ name: z.string() })) });

export const ollama: Provider = {
  title: "Ollama",
  exampleModel: "llama3.2",
  server: {
    get defaultBaseUrl() {
      return ollamaAddress(process.env.OLLAMA_HOST);
    },
    keyVariable: "OLLAMA_API_KEY",
    keyRequired: false,
    keyedHosts: /^ollama\.com$/,
    cloudOrigin: "https://ollama.com",
    normalize: (baseUrl) => baseUrl.replace(/(?<!\/)\/(v1|api(\/chat)?)$/, ""),
    headers: bearer,
    catalog: {
      url: ({ baseUrl }) => `${baseUrl}/api/tags`,
      read: (body) => listSchema.safeParse(body).data?.models.map(({ name }) => name),
      listedAs: (model) => (model.includes(":") ? model : `${model}:latest`),
    },
  },
  create,
};

function create(options: ModelOptions): Model {
  const { baseUrl, key, maxTokens } = options;
  const params = ungroup(options.params, "options");
  const window = "num_ctx" in params ? undefined : new ContextWindow(`${baseUrl} ${options.model}`);
  const model = httpModel(options, {
    schemaModes: [
      { title: "JSON Schema mode", fields: (schema) => ({ format: schema }) },
      { title: "JSON mode", fields: () => ({ format: "json" }) },
    ],
    schemaWords: /\bformat\b|schema|structured.output|grammar/i,
    limitNames: ["num_predict"],
    // Left alone, Ollama cuts a long prompt without a word, and judges what remains.
    params: { truncate: false, shift: false, ...params },
    async call(messages, fields, signal) {
      const size = window?.sizeFor(messages, maxTokens);
      const settings = regroup({ num_ctx: size, ...fields }, "options", TOP_LEVEL_FIELDS);
      const body = { ...settings, model: options.model, messages, stream: false };
      try {
        const call = { path: "/api/chat", headers: bearer(key), body, signal };
        return readChat(await postJson(options, call));
      } catch (error) {
        if (!(error instanceof ServerFailure) || error.code !== "too-long") throw error;
        throw new ServerFailure(error.fault, {
          code: error.code,
          remedy: size && window?.widen(size, messages) ? "resend" : "fail-row",
          what: "The row is too long for the judge's context",
          cure: `Shorten it, or ${LARGER_WINDOW}.`,
        });
      }
    },
  });
  // A local Ollama passes calls for a cloud model on to the paid service.
  if (!isLocal(baseUrl) || /[:-]cloud$/.test(options.model)) return model;
  const maxConcurrency = Math.max(LOCAL_CONCURRENCY, Number(process.env.OLLAMA_NUM_PARALLEL) || 0);
  return Object.assign(model, { paid: false, maxConcurrency });
}

function readChat(body: JsonObject): ModelReply {
  const { message, done, done_reason: reason, ...counts } = readBody(chatSchema, body);
  const { prompt_eval_count: inputTokens = 0, eval_count: outputTokens } = counts;
  const { content, thinking } = message;
  const reply = {
    text: content.trim() === "" ? (verdictInThinking(thinking) ?? content) : content,
    usage: outputTokens === undefined ? undefined : { inputTokens, outputTokens },
  };
  if (reason === "length")
    throw cutOff(reply, `Raise maxTokens in the suite, or ${LARGER_WINDOW}.`);
  if (done === false) {
    const problem =
      "Ollama gave up in the middle of the reply. Try again, or use a stronger judge.";
    throw new CallError("unfinished", "retry", problem, { reply: reply.text });
  }
  return unlessEmpty(reply);
}

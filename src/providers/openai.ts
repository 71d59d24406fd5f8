import * as z from "zod";
import type { JsonObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import type { Model, ModelReply } from "../core/models/model";
import { postJson } from "./http";
import type { ModelOptions, Provider } from "./provider";
import { cutOff, empty, refused } from "./unusable";

/** Some servers send parts, with their thinking among them. */
const partsSchema = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((parts) => parts.map(({ type, text }) => (type === "text" ? text : "")).join(""));

const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.string().or(partsSchema).nullish(),
    refusal: z.string().nullish(),
  }),
});

const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z
    .object({ prompt_tokens: z.number(), completion_tokens: z.number() })
    .optional()
    .catch(undefined),
});

function readCompletion(body: JsonObject): ModelReply {
  const { data } = completionSchema.safeParse(body);
  if (!data) {
    const message = "The server's answer is not a chat completion. Check the address.";
    throw new CallError("server", "retry", message);
  }
  const [{ message, finish_reason: finishReason }] = data.choices;
  const usage = data.usage && {
    inputTokens: data.usage.prompt_tokens,
    outputTokens: data.usage.completion_tokens,
  };
  const reply = { text: message.content ?? "", usage };
  if (message.refusal) throw refused(reply, message.refusal);
  if (finishReason === "content_filter")
    throw refused(reply, "its content filter stopped the reply");
  if (finishReason === "length") throw cutOff(reply);
  if (reply.text.trim() === "") throw empty(reply);
  return reply;
}

function chatModel(options: ModelOptions, tokenLimitName: string): Model {
  const { name, model, baseUrl, key, params, maxTokens } = options;
  const headers: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {};
  return {
    name,
    endpoint: `${baseUrl} ${model}`,
    // Not maxTokens: raising it for a few cut-off rows must not buy all the others again.
    identity: { name, baseUrl, params },
    // Even a server on this machine may be a proxy in front of a paid service.
    paid: true,
    async complete({ messages, schema }, { signal }) {
      const body = {
        response_format: {
          type: "json_schema",
          json_schema: { name: "judgment", strict: true, schema },
        },
        ...params,
        ...(maxTokens !== undefined && { [tokenLimitName]: maxTokens }),
        model,
        messages,
      };
      return readCompletion(
        await postJson(options, { path: "/chat/completions", headers, body, signal }),
      );
    },
  };
}

export const openai: Provider = {
  server: {
    defaultBaseUrl: "https://api.openai.com/v1",
    keyVariable: "OPENAI_API_KEY",
    keyRequired: true,
  },
  create: (options) => chatModel(options, "max_completion_tokens"),
};

export const openaiCompatible: Provider = {
  server: { keyVariable: "OPENAI_COMPATIBLE_API_KEY", keyRequired: false },
  create: (options) => chatModel(options, "max_tokens"),
};

// OpenAI's Chat Completions API, which Azure, Groq and most local servers also speak.

import * as z from "zod";
import { type JsonObject, tryParseObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import type { ModelReply } from "../core/models/model";
import type { SchemaMode } from "./adapter";
import { cutOff, refused, unlessEmpty } from "./failures";
import { bearer, postJson, readBody } from "./http";
import type { Dialect } from "./http-model";
import type { Catalog, ModelOptions } from "./provider";

/** Some servers send parts, with their thinking among them. */
export const partsSchema = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .transform((parts) => parts.map(({ type, text }) => (type === "text" ? text : "")).join(""));

const messageSchema = z.object({
  content: z.string().or(partsSchema).nullish(),
  refusal: z.string().nullish(),
  reasoning: z.string().optional().catch(undefined),
  reasoning_content: z.string().optional().catch(undefined),
});

const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: messageSchema.default({}),
});

const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z
    .object({
      prompt_tokens: z.number(),
      completion_tokens: z.number(),
      total_tokens: z.number().catch(0),
    })
    .optional()
    .catch(undefined),
});

const listSchema = z.object({ data: z.array(z.object({ id: z.string() })) });

const SCHEMA_MODES: SchemaMode[] = [
  {
    title: "JSON Schema mode",
    fields: (schema) => ({
      response_format: {
        type: "json_schema",
        json_schema: { name: "judgment", strict: true, schema },
      },
    }),
  },
  { title: "JSON mode", fields: () => ({ response_format: { type: "json_object" } }) },
];

export const modelsCatalog: Catalog = {
  url: ({ baseUrl }) => `${baseUrl}/models`,
  read: (body) => listSchema.safeParse(body).data?.data.map(({ id }) => id),
};

export function chatCompletions(
  options: ModelOptions,
  { path = "/chat/completions", headers = bearer(options.key) } = {},
): Dialect {
  return {
    schemaModes: SCHEMA_MODES,
    schemaWords: /response.?format|json.?(schema|object|mode)|structured.output|grammar/i,
    limitNames: ["max_completion_tokens", "max_tokens"],
    async call(turns, fields, signal) {
      const messages = turns.map(({ role, content }) => ({ role, content }));
      const body = { ...fields, model: options.model, messages };
      return readCompletion(await postJson(options, { path, headers, body, signal }));
    },
  };
}

function readCompletion(body: JsonObject): ModelReply {
  const { choices, usage: counts } = readBody(completionSchema, body);
  const [{ message, finish_reason: finishReason }] = choices;
  const usage = counts && {
    inputTokens: counts.prompt_tokens,
    // Some servers count thinking in the total alone.
    outputTokens: Math.max(counts.completion_tokens, counts.total_tokens - counts.prompt_tokens),
  };
  const reply = { text: textOf(message), usage };
  if (message.refusal) throw refused(reply, message.refusal);
  if (finishReason === "content_filter") {
    throw refused(reply, "its content filter stopped the reply");
  }
  if (finishReason === "length" || finishReason === "model_length") throw cutOff(reply);
  if (finishReason === "error") {
    const problem = "The server failed in the middle of the reply. Try again.";
    throw new CallError("server", "retry", problem, { reply: reply.text, usage });
  }
  return unlessEmpty(reply);
}

function textOf(message: z.infer<typeof messageSchema>): string {
  const content = message.content ?? "";
  if (content.trim() !== "") return content;
  return verdictInThinking(message.reasoning_content ?? message.reasoning) ?? content;
}

/** A schema can force the whole reply into the thinking. JSON among thoughts is only a draft. */
export function verdictInThinking(thinking: string | undefined): string | undefined {
  return tryParseObject(thinking ?? "") ? thinking : undefined;
}

// OpenAI's Chat Completions API, which Azure, Groq and most local servers also speak.

import * as z from "zod";
import { asText, type JsonObject, tryParseObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import { hasImages, partsOf } from "../core/models/message-parts";
import type { Image, Message, ModelReply, ToolCall, ToolDefinition } from "../core/models/model";
import { cacheUsage } from "../core/spending/cost";
import type { SchemaMode } from "./adapter";
import { cutOff, refused, unlessEmpty } from "./failures";
import { bearer, postJson, readBody } from "./http";
import type { Dialect } from "./http-model";
import { listedModelSchema } from "./listed-model";
import { visionCheck } from "./ollama-vision";
import type { Catalog, ModelOptions } from "./provider";
import { chatToolUse } from "./tool-use";

const partSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  thinking: z
    .array(z.object({ text: z.string().optional() }))
    .optional()
    .catch(undefined),
});

/** Ollama's own API, and some other servers, give the arguments as an object and no id. */
export const toolCallSchema = z.object({
  id: z.string().nullish(),
  function: z.object({ name: z.string(), arguments: z.unknown().optional() }),
  extra_content: z.unknown().optional(),
});

const messageSchema = z.object({
  // Some servers send parts, with their thinking among them.
  content: z.string().or(z.array(partSchema)).nullish(),
  refusal: z.string().nullish(),
  tool_calls: z.array(toolCallSchema).nullish(),
  reasoning: z.string().optional().catch(undefined),
  reasoning_content: z.string().optional().catch(undefined),
  reasoning_details: z.array(z.unknown()).optional().catch(undefined),
});

type ReplyMessage = z.infer<typeof messageSchema>;

/** The reasoning, under the names that the server gave it, and Gemini's signature of each call. */
const resendSchema = z.object({
  reasoning: z.record(z.string(), z.unknown()),
  extraContent: z.array(z.unknown()),
});

const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: messageSchema.default({}),
});

export const cacheCountsSchema = z
  .object({ cached_tokens: z.number().catch(0), cache_write_tokens: z.number().catch(0) })
  .optional()
  .catch(undefined)
  .transform((counts) => cacheUsage(counts?.cached_tokens, counts?.cache_write_tokens));

const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z
    .object({
      prompt_tokens: z.number(),
      completion_tokens: z.number(),
      total_tokens: z.number().catch(0),
      prompt_tokens_details: cacheCountsSchema,
    })
    .optional()
    .catch(undefined),
});

const listSchema = z.object({ data: z.array(listedModelSchema) });

export const CHAT_LIMITS = ["max_completion_tokens", "max_tokens"];

export const SCHEMA_MODES: SchemaMode[] = [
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
  read: (body) => listSchema.safeParse(body).data?.data,
};

export function chatCompletions(
  options: ModelOptions,
  { path = "/chat/completions", headers = bearer(options.key) } = {},
): Dialect {
  const checkVision = visionCheck({ ...options, baseUrl: options.baseUrl.replace(/\/v1$/, "") });
  let isOllama = false;
  return {
    schemaModes: SCHEMA_MODES,
    schemaWords: /response.?format|json.?(schema|object|mode)|structured.output|grammar/i,
    limitNames: CHAT_LIMITS,
    imageRoles: ["user"],
    tools: (tools) => tools.map(functionTool),
    toolUse: chatToolUse,
    async call(messages, fields, signal) {
      const body = { ...fields, model: options.model, messages: messages.map(chatMessage) };
      if (isOllama && hasImages(messages)) await checkVision(signal);
      const answer = await postJson(options, { path, headers, body, signal });
      // Only a reply shows that the server is an Ollama, which may have dropped the images.
      isOllama ||= answer.system_fingerprint === "fp_ollama";
      if (isOllama && hasImages(messages)) await checkVision(signal);
      return readCompletion(answer);
    },
  };
}

export function functionTool({
  name,
  description,
  parameters,
  strict,
}: ToolDefinition): JsonObject {
  return { type: "function", function: { name, description, parameters, strict } };
}

function chatMessage(message: Message): JsonObject {
  const { role, content, images, toolCalls, toolCallId } = message;
  if (role === "tool") return { role, tool_call_id: toolCallId, content };
  if (!toolCalls?.length) {
    return { role, content: images?.length ? partsOf(message).map(chatPart) : content };
  }
  const resend = resendSchema.safeParse(message.resend).data;
  const calls = toolCalls.map((call, index) => ({
    id: call.id,
    type: "function",
    function: { name: call.name, arguments: call.arguments },
    extra_content: resend?.extraContent[index] ?? undefined,
  }));
  return { ...resend?.reasoning, role, content: content || null, tool_calls: calls };
}

function chatPart(part: string | Image): JsonObject {
  if (typeof part === "string") return { type: "text", text: part };
  return { type: "image_url", image_url: { url: part.url, detail: part.detail } };
}

export function readToolCall({ id, function: called }: z.infer<typeof toolCallSchema>): ToolCall {
  return { id: id ?? "", name: called.name, arguments: asText(called.arguments ?? {}) || "{}" };
}

function readCompletion(body: JsonObject): ModelReply {
  const { choices, usage: counts } = readBody(completionSchema, body);
  const [{ message, finish_reason: finishReason }] = choices;
  const usage = counts && {
    inputTokens: counts.prompt_tokens,
    // Some servers count thinking in the total alone.
    outputTokens: Math.max(counts.completion_tokens, counts.total_tokens - counts.prompt_tokens),
    ...counts.prompt_tokens_details,
  };
  const reply = { ...readMessage(message), usage };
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

function readMessage(message: ReplyMessage): ModelReply {
  const { content, reasoning, reasoning_content: reasoningContent } = message;
  const parts: z.infer<typeof partSchema>[] = Array.isArray(content)
    ? content
    : [{ type: "text", text: content ?? "" }];
  const text = parts.map((part) => (part.type === "text" ? part.text : "")).join("");
  const thoughts = parts.flatMap(({ thinking = [] }) => thinking.map((thought) => thought.text));
  const thinking = reasoningContent ?? reasoning ?? thoughts.join("");
  const toolCalls = message.tool_calls?.map(readToolCall);
  if (toolCalls?.length) return { text, thinking, toolCalls, resend: resendOf(message) };
  if (text.trim() !== "") return { text, thinking };
  return { text: verdictInThinking(reasoningContent ?? reasoning) ?? text, thinking };
}

function resendOf(message: ReplyMessage): z.infer<typeof resendSchema> | undefined {
  const names = ["reasoning", "reasoning_content", "reasoning_details"] as const;
  const given = names.filter((name) => message[name] !== undefined);
  const extraContent = message.tool_calls?.map((call) => call.extra_content ?? null) ?? [];
  if (given.length === 0 && !extraContent.some(Boolean)) return undefined;
  return {
    reasoning: Object.fromEntries(given.map((name) => [name, message[name]])),
    extraContent,
  };
}

/** A schema can force the whole reply into the thinking. JSON among thoughts is only a draft. */
export function verdictInThinking(thinking: string | undefined): string | undefined {
  return tryParseObject(thinking ?? "") ? thinking : undefined;
}

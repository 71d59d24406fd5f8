// OpenAI's Responses API. Params keep their Chat Completions names until the request is written, so
// that a suite or a prompt file serves both APIs.

import * as z from "zod";
import { isObject, type JsonObject } from "../core/json";
import { partsOf } from "../core/models/message-parts";
import type { Image, Message, ModelReply } from "../core/models/model";
import {
  cacheCountsSchema,
  CHAT_LIMITS,
  functionTool,
  SCHEMA_MODES,
  verdictInThinking,
} from "./chat-completions";
import { cutOff, refused, unfinished, unlessEmpty } from "./failures";
import { bearer, postJson, readBody } from "./http";
import type { Dialect } from "./http-model";
import type { ModelOptions } from "./provider";
import { chatToolUse } from "./tool-use";

const LIMIT = "max_output_tokens";
const ENCRYPTED_REASONING = ["reasoning.encrypted_content"];

const partsSchema = z
  .array(
    z.looseObject({
      type: z.string(),
      text: z.string().optional(),
      refusal: z.string().optional(),
    }),
  )
  .nullish();

const itemSchema = z.looseObject({
  type: z.string(),
  content: partsSchema,
  summary: partsSchema,
  call_id: z.string().nullish(),
  name: z.string().nullish(),
});

type Item = z.infer<typeof itemSchema>;

const responseSchema = z.object({
  output: z.array(itemSchema),
  status: z.string().nullish(),
  incomplete_details: z.object({ reason: z.string() }).optional().catch(undefined),
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      input_tokens_details: cacheCountsSchema,
    })
    .optional()
    .catch(undefined),
});

const resendSchema = z.object({ items: z.array(z.unknown()) });

export function responses(
  options: ModelOptions,
  { path = "/responses", headers = bearer(options.key) } = {},
): Dialect {
  const params = Object.entries(options.params).map(
    ([name, value]) =>
      [CHAT_LIMITS.includes(name) && value !== null ? LIMIT : name, value] as const,
  );
  return {
    api: "responses",
    schemaModes: SCHEMA_MODES,
    schemaWords: /(text|response).?format|json.?(schema|object|mode)|structured.output|grammar/i,
    limitNames: [LIMIT],
    // Left alone, this API keeps every row on the server.
    params: { store: false, include: ENCRYPTED_REASONING, ...Object.fromEntries(params) },
    imageRoles: ["user", "tool"],
    tools: (tools) => tools.map(functionTool),
    toolUse: chatToolUse,
    async call(messages, fields, signal) {
      const body = {
        ...inOwnNames(fields),
        model: options.model,
        input: messages.flatMap(itemsOf),
      };
      return readResponse(await postJson(options, { path, headers, body, signal }));
    },
  };
}

function inOwnNames(fields: JsonObject): JsonObject {
  const { response_format: format, reasoning_effort: effort, verbosity, ...rest } = fields;
  const { text, reasoning, tools, tool_choice: choice, include } = rest;
  return {
    ...rest,
    text: added(text, { format: flattened(format, "json_schema"), verbosity }),
    reasoning: added(reasoning, { effort }),
    tools: Array.isArray(tools) ? tools.map(ownTool) : tools,
    tool_choice: flattened(choice, "function"),
    // Reasoning goes back only with the results of tools.
    include: tools || include !== ENCRYPTED_REASONING ? include : undefined,
  };
}

/** What the author wrote in this API's own form wins. */
function added(group: unknown, settings: JsonObject): unknown {
  if (Object.values(settings).every((value) => value === undefined)) return group;
  return { ...settings, ...(isObject(group) && group) };
}

/** Chat Completions nests under `key` what this API has beside the type. */
function flattened(value: unknown, key: string): unknown {
  if (!isObject(value)) return value;
  const inner = value[key];
  return isObject(inner) ? { type: value.type, ...inner } : value;
}

function ownTool(tool: unknown): unknown {
  if (!isObject(tool) || !isObject(tool.function)) return tool;
  // Unless it is told otherwise, this API makes a tool strict, and so every argument required.
  const { parameters = null, strict = false } = tool.function;
  return { type: "function", ...tool.function, parameters, strict };
}

function itemsOf(message: Message): unknown[] {
  const { role, images, toolCalls = [], toolCallId } = message;
  const content = images?.length ? partsOf(message).map(inputPart) : message.content;
  if (role === "tool")
    return [{ type: "function_call_output", call_id: toolCallId, output: content }];
  if (toolCalls.length === 0) return [{ role, content }];
  return (
    resendSchema.safeParse(message.resend).data?.items ?? [
      ...(content ? [{ role, content }] : []),
      ...toolCalls.map(({ id, ...call }) => ({ type: "function_call", call_id: id, ...call })),
    ]
  );
}

function inputPart(part: string | Image): JsonObject {
  if (typeof part === "string") return { type: "input_text", text: part };
  return { type: "input_image", image_url: part.url, detail: part.detail ?? "auto" };
}

function readResponse(body: JsonObject): ModelReply {
  const { output, status, usage, incomplete_details: details } = readBody(responseSchema, body);
  const reply = {
    ...readOutput(output),
    usage: usage && {
      inputTokens: usage.input_tokens,
      outputTokens: usage.output_tokens,
      ...usage.input_tokens_details,
    },
  };
  const refusal = output.flatMap(({ content }) => content ?? []).find((part) => part.refusal);
  if (refusal?.refusal) throw refused(reply, refusal.refusal);
  const reason = details?.reason ?? status ?? "completed";
  if (reason === "completed") return unlessEmpty(reply);
  if (reason === "content_filter") throw refused(reply, "its content filter stopped the reply");
  throw reason === LIMIT ? cutOff(reply) : unfinished(reply, reason);
}

function readOutput(output: Item[]): ModelReply {
  const ofType = (wanted: string): Item[] => output.filter(({ type }) => type === wanted);
  const messages = ofType("message");
  const answers = messages.filter(({ phase }) => phase !== "commentary");
  const text = (answers.length > 0 ? answers : messages)
    .map(({ content }) => (content ?? []).map((part) => part.text ?? "").join(""))
    .join("\n\n");
  const thoughts = ofType("reasoning");
  const thinking = thoughts
    .flatMap(({ content, summary }) => (content?.length ? content : (summary ?? [])))
    .map((part) => part.text)
    .join("\n\n");
  const toolCalls = ofType("function_call").map((call) => ({
    id: call.call_id ?? "",
    name: call.name ?? "",
    arguments: (typeof call.arguments === "string" && call.arguments) || "{}",
  }));
  if (toolCalls.length === 0) {
    return { text: text.trim() === "" ? (verdictInThinking(thinking) ?? text) : text, thinking };
  }

  // The server has stored nothing, so it would reject reasoning that is only an id.
  const isWhole = thoughts.every((item) => Boolean(item.encrypted_content) || item.content?.length);
  const keepsIds = new Set(toolCalls.map(({ id }) => id).filter(Boolean)).size === toolCalls.length;
  const isResent = thoughts.length > 0 && isWhole && keepsIds;
  return { text, thinking, toolCalls, resend: isResent ? { items: output } : undefined };
}

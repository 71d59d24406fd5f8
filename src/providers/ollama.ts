import * as z from "zod";
import type { JsonObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import { EXAMPLE_MODELS } from "../core/models/example-models";
import { hasImages, imageError } from "../core/models/message-parts";
import type { Message, Model, ModelReply } from "../core/models/model";
import { isLocal } from "./address";
import { functionTool, readToolCall, toolCallSchema, verdictInThinking } from "./chat-completions";
import { cutOff, ServerFailure, unlessEmpty } from "./failures";
import { bearer, postJson, readBody } from "./http";
import { httpModel, regroup, ungroup } from "./http-model";
import { ollamaMessages } from "./ollama-content";
import { visionCheck } from "./ollama-vision";
import type { ModelOptions, Provider } from "./provider";
import { parametersOf } from "./tools";

const TOP_LEVEL_FIELDS = [
  "format",
  "tools",
  "think",
  "keep_alive",
  "logprobs",
  "top_logprobs",
  "truncate",
  "shift",
];
/** Ollama queues what it cannot run at once, and a call's time would run out in that queue. */
const LOCAL_CONCURRENCY = 4;
const LARGER_WINDOW = "raise num_ctx in the model's params, up to its own limit";

const chatSchema = z.object({
  message: z.object({
    content: z.string().default(""),
    thinking: z.string().optional(),
    tool_calls: z.array(toolCallSchema).nullish(),
  }),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

const listedSchema = z
  .object({
    name: z.string(),
    capabilities: z.array(z.string()).optional().catch(undefined),
    details: z.object({ family: z.string() }).optional().catch(undefined),
  })
  .transform(({ name, capabilities, details }) => ({
    name,
    // Older servers list no capabilities. BERT's families only embed.
    chats: capabilities?.length
      ? capabilities.includes("completion")
      : !details?.family.includes("bert"),
  }));

const listSchema = z.object({ models: z.array(listedSchema) });

export const ollama: Provider = {
  title: "Ollama",
  exampleModel: EXAMPLE_MODELS.ollama,
  server: {
    get defaultBaseUrl() {
      return ollamaAddress(process.env.OLLAMA_HOST);
    },
    keyVariable: "OLLAMA_API_KEY",
    keyRequired: false,
    keyedHosts: /^ollama\.com$/,
    ownOrigins: /^https:\/\/ollama\.com$/,
    normalize: (baseUrl) => baseUrl.replace(/(?<!\/)\/(v1|api(\/chat)?)$/, ""),
    headers: bearer,
    catalog: {
      url: ({ baseUrl }) => `${baseUrl}/api/tags`,
      read: (body) => listSchema.safeParse(body).data?.models,
      listedAs: (model) => (model.includes(":") ? model : `${model}:latest`),
    },
  },
  create,
};

function create(options: ModelOptions): Model {
  const { baseUrl, key, maxTokens } = options;
  const params = ungroup(options.params, "options");
  const window = "num_ctx" in params ? undefined : new ContextWindow(`${baseUrl} ${options.model}`);
  const checkVision = visionCheck(options);
  const model = httpModel(options, {
    schemaModes: [
      { title: "JSON Schema mode", fields: (schema) => ({ format: schema }) },
      { title: "JSON mode", fields: () => ({ format: "json" }) },
    ],
    schemaWords: /\bformat\b|schema|structured.output|grammar/i,
    limitNames: ["num_predict"],
    // Left alone, Ollama cuts a long prompt without a word, and judges what remains.
    params: { truncate: false, shift: false, ...params },
    imageRoles: ["user", "assistant", "tool"],
    tools: (tools) =>
      tools.map((tool) =>
        functionTool({ ...tool, parameters: parametersOf(tool), strict: undefined }),
      ),
    async call(turns, fields, signal) {
      const messages = ollamaMessages(turns, options.name);
      if (hasImages(turns) && !(await checkVision(signal))) {
        throw imageError(
          `Cannot tell whether ${options.name} takes images, as its server does not serve /api/show. Use Ollama's own address.`,
        );
      }
      const bytes = bytesOf(turns, fields.tools);
      const size = window?.sizeFor(bytes, maxTokens);
      const settings = regroup({ num_ctx: size, ...fields }, "options", TOP_LEVEL_FIELDS);
      const body = { ...settings, model: options.model, messages, stream: false };
      try {
        const call = { path: "/api/chat", headers: bearer(key), body, signal };
        return readChat(await postJson(options, call));
      } catch (error) {
        if (!(error instanceof ServerFailure) || error.code !== "too-long") throw error;
        throw new ServerFailure(error.fault, {
          code: error.code,
          remedy: size && window?.widen(size, bytes) ? "resend" : "fail-row",
          what: "The row is too long for the model's context",
          cure: `Shorten it, or ${LARGER_WINDOW}.`,
        });
      }
    },
  });
  // Earlier versions never sent these tools, so their cached replies answer another request.
  if (params.tools) model.identity = [model.identity, "with tools"];
  // A local Ollama passes calls for a cloud model on to the paid service.
  if (!isLocal(baseUrl) || /[:-]cloud$/.test(options.model)) return model;
  const maxConcurrency = Math.max(LOCAL_CONCURRENCY, Number(process.env.OLLAMA_NUM_PARALLEL) || 0);
  return Object.assign(model, { paid: false, maxConcurrency });
}

function readChat(body: JsonObject): ModelReply {
  const { message, done, done_reason: reason, ...counts } = readBody(chatSchema, body);
  const { prompt_eval_count: inputTokens = 0, eval_count: outputTokens } = counts;
  const { content, thinking } = message;
  const toolCalls = message.tool_calls?.map(readToolCall);
  const isBlank = content.trim() === "" && !toolCalls?.length;
  const reply = {
    text: isBlank ? (verdictInThinking(thinking) ?? content) : content,
    thinking,
    toolCalls,
    resend: thinking && { thinking },
    usage: outputTokens === undefined ? undefined : { inputTokens, outputTokens },
  };
  if (reason === "length")
    throw cutOff(reply, `Raise maxTokens in the suite, or ${LARGER_WINDOW}.`);
  if (done === false) {
    const problem =
      "Ollama gave up in the middle of the reply. Try again, or use a stronger model.";
    throw new CallError("unfinished", "retry", problem, { reply: reply.text });
  }
  return unlessEmpty(reply);
}

const SMALLEST_WINDOW = 8192;
/** Memory grows with the window, so anything larger is the user's choice. */
const LARGEST_WINDOW = 32_768;
const BYTES_PER_TOKEN = 3;
const ROOM_FOR_REPLY = 2048;
/** As much text as takes the room of a large image. */
const BYTES_PER_IMAGE = 4096 * BYTES_PER_TOKEN;

const sizes = new Map<string, number>();

/** A model's `num_ctx`. Ollama reloads the model at each change, so it doubles and never shrinks. */
class ContextWindow {
  constructor(private readonly endpoint: string) {}

  sizeFor(bytes: number, maxTokens = ROOM_FOR_REPLY): number {
    return this.growTo(bytes / BYTES_PER_TOKEN + maxTokens);
  }

  /** After an overflow: whether a larger window is now in use that may hold the request. */
  widen(tried: number, bytes: number): boolean {
    // No text has more tokens than bytes. If those fit, the limit was the model's own.
    return bytes > tried && this.growTo(tried * 2) > tried;
  }

  private growTo(tokens: number): number {
    let size = sizes.get(this.endpoint) ?? SMALLEST_WINDOW;
    while (size < tokens && size < LARGEST_WINDOW) size *= 2;
    sizes.set(this.endpoint, size);
    return size;
  }
}

function bytesOf(messages: Message[], tools: unknown): number {
  const ofJson = (value: unknown): number => (value ? Buffer.byteLength(JSON.stringify(value)) : 0);
  return messages.reduce(
    (sum, { content, images = [], toolCalls, resend }) =>
      sum +
      Buffer.byteLength(content) +
      images.length * BYTES_PER_IMAGE +
      ofJson(toolCalls) +
      ofJson(resend),
    ofJson(tools),
  );
}

const DEFAULT_PORT = "11434";

/** The address that Ollama's own command would use, given the value of `OLLAMA_HOST`. */
export function ollamaAddress(variable = ""): string {
  const value = variable.replace(/^[\s"']+|[\s"']+$/g, "");
  if (value === "ollama.com") return "https://ollama.com";
  const [, scheme, authority = "", path = ""] = /^(?:(\w+):\/\/)?([^/]*)(.*)$/s.exec(value) ?? [];
  const bareIpv6 = /^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(authority);
  const [, host = "", port] =
    /^(.*?)(?::(\d+))?$/.exec(bareIpv6 ? `[${authority}]` : authority) ?? [];
  // With a scheme, a missing port is the scheme's own.
  const chosenPort = port ?? (scheme ? undefined : DEFAULT_PORT);
  return `${scheme ?? "http"}://${reachable(host)}${chosenPort ? `:${chosenPort}` : ""}${path}`;
}

/** The variable also tells the server where to listen, which may be everywhere. */
function reachable(host: string): string {
  if (host === "0.0.0.0") return "127.0.0.1";
  return host === "[::]" ? "[::1]" : host || "localhost";
}

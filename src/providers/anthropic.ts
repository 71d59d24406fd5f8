import * as z from "zod";
import type { JsonObject } from "../core/json";
import { EXAMPLE_MODELS } from "../core/models/example-models";
import type { ModelReply } from "../core/models/model";
import { cacheUsage } from "../core/spending/cost";
import type { SchemaMode } from "./adapter";
import { anthropicTool, anthropicTurns, contentSchema, readContent } from "./anthropic-content";
import { modelsCatalog } from "./chat-completions";
import { cutOff, malformed, refused, unfinished, unlessEmpty } from "./failures";
import { postJson, readBody } from "./http";
import { httpModel, splitSystem } from "./http-model";
import type { Provider } from "./provider";
import { anthropicToolUse } from "./tool-use";
import { withoutKeywords } from "./schema-subset";

/** Later versions reject temperature for every model. */
const API_VERSION = "2023-06-01";
const DEFAULT_MAX_TOKENS = 8192;
export const UNSUPPORTED_KEYWORDS = [
  "minimum",
  "maximum",
  "exclusiveMinimum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
];

const messageSchema = z.object({
  content: contentSchema,
  stop_reason: z.string().nullish(),
  stop_details: z.object({ category: z.string() }).optional().catch(undefined),
  usage: z
    .object({
      input_tokens: z.number(),
      output_tokens: z.number(),
      cache_creation_input_tokens: z.number().catch(0),
      cache_read_input_tokens: z.number().catch(0),
    })
    .optional()
    .catch(undefined),
});

const STRUCTURED_OUTPUT: SchemaMode = {
  title: "structured output",
  fields: (schema) => ({
    output_config: {
      format: { type: "json_schema", schema: withoutKeywords(schema, UNSUPPORTED_KEYWORDS) },
    },
  }),
};

export const anthropic: Provider = {
  title: "Anthropic",
  exampleModel: EXAMPLE_MODELS.anthropic,
  server: {
    defaultBaseUrl: "https://api.anthropic.com/v1",
    keyVariable: "ANTHROPIC_API_KEY",
    keyRequired: true,
    normalize: (baseUrl) => `${baseUrl.replace(/\/v1(\/messages)?$/, "")}/v1`,
    headers,
    catalog: {
      ...modelsCatalog,
      url: ({ baseUrl }) => `${baseUrl}/models?limit=1000`,
      aliasUrl: ({ baseUrl, model }) => `${baseUrl}/models/${encodeURIComponent(model)}`,
    },
  },
  create: (options) =>
    httpModel(options, {
      schemaModes: [STRUCTURED_OUTPUT],
      schemaWords: /output.(config(?!\.effort)|format)|structured.output|schema|grammar/i,
      limitNames: ["max_tokens"],
      defaultMaxTokens: DEFAULT_MAX_TOKENS,
      imageRoles: ["user", "tool"],
      tools: (tools) => tools.map(anthropicTool),
      toolUse: anthropicToolUse,
      async call(messages, fields, signal) {
        const { system, turns } = splitSystem(messages);
        const body = {
          ...fields,
          model: options.model,
          ...(system && { system }),
          messages: anthropicTurns(turns, options.name),
        };
        const call = { path: "/messages", headers: headers(options.key), body, signal };
        return readMessage(await postJson(options, call));
      },
    }),
};

function headers(key: string | undefined): Record<string, string> {
  return { "anthropic-version": API_VERSION, ...(key && { "x-api-key": key }) };
}

function readMessage(body: JsonObject): ModelReply {
  const { content, usage, ...stop } = readBody(messageSchema, body);
  const reply = {
    ...readContent(content),
    usage: usage && {
      inputTokens:
        usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
      outputTokens: usage.output_tokens,
      ...cacheUsage(usage.cache_read_input_tokens, usage.cache_creation_input_tokens),
    },
  };
  const reason = stop.stop_reason ?? "end_turn";
  switch (reason) {
    case "end_turn":
    case "stop_sequence":
      return unlessEmpty(reply);
    case "tool_use":
      if (reply.toolCalls?.length) return reply;
      throw unfinished(reply, reason);
    case "max_tokens":
      throw cutOff(reply);
    case "model_context_window_exceeded":
      throw cutOff(reply, "Shorten the row, or use a model with a larger context.");
    case "schema_enforcement_failed":
      throw malformed(reply, reason);
    case "refusal":
      throw refused(reply, stop.stop_details?.category ?? "it gave no reason");
    default:
      throw unfinished(reply, reason);
  }
}

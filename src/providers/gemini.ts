import * as z from "zod";
import type { JsonObject } from "../core/json";
import { CallError } from "../core/models/call-error";
import { EXAMPLE_MODELS } from "../core/models/example-models";
import type { Model, ModelReply } from "../core/models/model";
import { cacheUsage } from "../core/spending/cost";
import type { SchemaMode } from "./adapter";
import { cutOff, refused, ServerFailure, unfinished, unlessEmpty } from "./failures";
import { geminiPrompt, geminiTools, partSchema, readParts } from "./gemini-content";
import { postJson, readBody } from "./http";
import { httpModel, regroup, ungroup } from "./http-model";
import type { ModelOptions, Provider } from "./provider";
import { geminiToolUse } from "./tool-use";
import { withoutKeywords } from "./schema-subset";

const TOP_LEVEL_FIELDS = ["safetySettings", "cachedContent", "serviceTier", "tools", "toolConfig"];
const UNSUPPORTED_KEYWORDS = ["const", "pattern", "minLength", "maxLength"];
const BLOCKS = [
  "SAFETY",
  "RECITATION",
  "BLOCKLIST",
  "PROHIBITED_CONTENT",
  "SPII",
  "LANGUAGE",
  "IMAGE_SAFETY",
  "IMAGE_PROHIBITED_CONTENT",
];

const candidateSchema = z.object({
  content: z.object({ parts: z.array(partSchema).optional() }).optional(),
  finishReason: z.string().optional(),
});

const responseSchema = z
  .object({
    candidates: z.array(candidateSchema).default([]),
    promptFeedback: z.object({ blockReason: z.string().optional() }).optional(),
    usageMetadata: z
      .object({
        promptTokenCount: z.number(),
        candidatesTokenCount: z.number().catch(0),
        cachedContentTokenCount: z.number().catch(0),
        thoughtsTokenCount: z.number().catch(0),
      })
      .optional()
      .catch(undefined),
  })
  .refine(({ candidates, promptFeedback }) => candidates.length > 0 || promptFeedback?.blockReason);

const listSchema = z.object({
  models: z.array(
    z.object({
      name: z.string(),
      supportedGenerationMethods: z.array(z.string()).optional().catch(undefined),
    }),
  ),
});

const SCHEMA_MODES: SchemaMode[] = [
  {
    title: "JSON Schema mode",
    fields: (schema) => ({
      responseMimeType: "application/json",
      responseJsonSchema: withoutKeywords(schema, UNSUPPORTED_KEYWORDS),
    }),
  },
  { title: "JSON mode", fields: () => ({ responseMimeType: "application/json" }) },
];

export const gemini: Provider = {
  title: "Google Gemini",
  exampleModel: EXAMPLE_MODELS.gemini,
  server: {
    defaultBaseUrl: "https://generativelanguage.googleapis.com/v1beta",
    keyVariable: "GEMINI_API_KEY",
    keyRequired: true,
    normalize: (baseUrl) => (/\/v\d\w*$/.test(baseUrl) ? baseUrl : `${baseUrl}/v1beta`),
    headers,
    catalog: {
      url: ({ baseUrl }) => `${baseUrl}/models?pageSize=1000`,
      read: (body) =>
        listSchema
          .safeParse(body)
          .data?.models.map(({ name, supportedGenerationMethods: methods }) => ({
            name: shortName(name),
            chats: methods?.includes("generateContent"),
          })),
      listedAs: shortName,
    },
  },
  create,
};

function create(options: ModelOptions): Model {
  const path = `/models/${encodeURIComponent(shortName(options.model))}:generateContent`;
  let waitedForQuota = false;
  return httpModel(options, {
    schemaModes: SCHEMA_MODES,
    schemaWords: /schema|response.?mime.?type|json mode/i,
    limitNames: ["maxOutputTokens"],
    params: ungroup(options.params, "generationConfig"),
    imageRoles: ["user", "assistant"],
    tools: geminiTools,
    toolUse: geminiToolUse,
    async call(messages, fields, signal) {
      const body = {
        ...regroup(fields, "generationConfig", TOP_LEVEL_FIELDS),
        ...geminiPrompt(messages, options),
      };
      const call = { path, headers: headers(options.key), body, signal };
      const afterWait = waitedForQuota;
      try {
        return readResponse(await postJson(options, call));
      } catch (error) {
        // Gemini also names the daily quota in temporary refusals, so it gets one wait.
        if (afterWait || !isDailyQuotaWithHint(error)) throw error;
        waitedForQuota = true;
        const details = { ...error.details, stopsRunIfLasting: true };
        throw new CallError("rate-limit", "retry", error.message, details);
      }
    },
  });
}

function isDailyQuotaWithHint(error: unknown): error is ServerFailure {
  return (
    error instanceof ServerFailure && error.code === "quota" && error.details.waitMs !== undefined
  );
}

function headers(key: string | undefined): Record<string, string> {
  return key ? { "x-goog-api-key": key } : {};
}

function shortName(model: string): string {
  return model.replace(/^models\//, "");
}

function readResponse(body: JsonObject): ModelReply {
  const { candidates, promptFeedback, usageMetadata: usage } = readBody(responseSchema, body);
  const { content, finishReason = "no reason given" } = candidates[0] ?? {};
  const reply = {
    ...readParts(content?.parts ?? []),
    usage: usage && {
      inputTokens: usage.promptTokenCount,
      outputTokens: usage.candidatesTokenCount + usage.thoughtsTokenCount,
      ...cacheUsage(usage.cachedContentTokenCount),
    },
  };
  if (promptFeedback?.blockReason) throw refused(reply, promptFeedback.blockReason);
  if (BLOCKS.includes(finishReason)) throw refused(reply, finishReason);
  if (finishReason === "MAX_TOKENS") throw cutOff(reply);
  if (finishReason !== "STOP") throw unfinished(reply, finishReason);
  return unlessEmpty(reply);
}

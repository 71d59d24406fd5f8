import * as z from "zod";
import type { JsonSchema, ModelRequest } from "../models/model";
import { extractJson } from "./extract-json";

/** What the judge is asked to return: one shape for the server, and one to check it by. */
export interface ReplyFormat<Reply> {
  schema: JsonSchema;
  validator: z.ZodType<Reply>;
}

export type ReadReply<Reply> = { reply: Reply; mended: boolean } | { problem: string };

export const ANY_TEXT: ReplyFormat<string> = { schema: {}, validator: z.string() };

const MAX_LISTED_FAULTS = 4;

export function readReply<Reply>(
  text: string,
  { request, format }: { request: ModelRequest; format: ReplyFormat<Reply> },
): ReadReply<Reply> {
  const extracted = request.schema
    ? extractJson(text, request.messages.at(-1)?.content ?? "")
    : { value: text, mended: false };
  if ("problem" in extracted) return extracted;
  const result = format.validator.safeParse(extracted.value);
  if (result.success) return { reply: result.data, mended: extracted.mended };
  const faults = result.error.issues
    .slice(0, MAX_LISTED_FAULTS)
    .map((issue) => `${issue.path.join(".")} ${issue.message}`);
  return { problem: faults.join("; ") };
}

/** Strict schema modes want every object closed, and every property required. */
export function closedObject(properties: Record<string, JsonSchema>): JsonSchema {
  return {
    type: "object",
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  };
}

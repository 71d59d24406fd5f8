// Messages and tools as Anthropic's content blocks, and a reply's blocks as text, thinking and calls.

import * as z from "zod";
import type { JsonObject } from "../core/json";
import { argumentsOf, imageError, inlineImage, partsOf } from "../core/models/message-parts";
import type { Image, Message, ModelReply, ToolDefinition } from "../core/models/model";
import { anthropicSchema } from "../core/models/anthropic-schema";
import { parametersOf } from "./tools";

const MEDIA_TYPES = ["image/jpeg", "image/png", "image/gif", "image/webp"];

export const contentSchema = z.array(
  z.looseObject({
    type: z.string(),
    text: z.string().optional(),
    thinking: z.string().optional(),
    id: z.string().optional(),
    name: z.string().optional(),
  }),
);

const resendSchema = z.object({ blocks: z.array(z.unknown()) });

export function anthropicTool(tool: ToolDefinition): JsonObject {
  const { name, description, strict } = tool;
  const schema = parametersOf(tool);
  if (!strict) return { name, description, input_schema: schema };
  return { name, description, input_schema: anthropicSchema(schema), strict };
}

export function anthropicTurns(messages: Message[], model: string): JsonObject[] {
  const turns: JsonObject[] = [];
  let results: JsonObject[] = [];
  messages.forEach((message, index) => {
    const content = contentOf(message, model);
    if (message.role !== "tool") {
      turns.push({ role: message.role, content });
      return;
    }
    // The results of one turn's calls must come in one message.
    if (messages[index - 1]?.role !== "tool") turns.push({ role: "user", content: (results = []) });
    results.push({ type: "tool_result", tool_use_id: safeId(message.toolCallId), content });
  });
  return turns;
}

function contentOf(message: Message, model: string): string | unknown[] {
  const { content, images, toolCalls = [], resend } = message;
  if (!images?.length && toolCalls.length === 0) return content;
  return (
    resendSchema.safeParse(resend).data?.blocks ?? [
      ...partsOf(message).flatMap((part) => blocksOf(part, model)),
      ...toolCalls.map((call) => ({
        type: "tool_use",
        id: safeId(call.id),
        name: call.name,
        input: argumentsOf(call),
      })),
    ]
  );
}

function blocksOf(part: string | Image, model: string): JsonObject[] {
  // A block of nothing but white space is rejected.
  if (typeof part === "string") return part.trim() === "" ? [] : [{ type: "text", text: part }];
  const inline = inlineImage(part);
  if (!inline) return [{ type: "image", source: { type: "url", url: part.url } }];
  const { mediaType, base64 } = inline;
  if (!MEDIA_TYPES.includes(mediaType)) {
    throw imageError(
      `${model} takes no ${mediaType}. Convert the image to PNG, JPEG, GIF or WebP.`,
    );
  }
  return [{ type: "image", source: { type: "base64", media_type: mediaType, data: base64 } }];
}

/** A row's history may have another provider's ids, with characters that are rejected here. */
export function safeId(id = ""): string {
  return id.replace(/[^\w-]/g, "_");
}

export function readContent(blocks: z.infer<typeof contentSchema>): ModelReply {
  const ofType = (wanted: string): typeof blocks => blocks.filter(({ type }) => type === wanted);
  const isPlain = blocks.every(({ type }) => type === "text" || type === "tool_use");
  return {
    text: ofType("text")
      .map(({ text }) => text)
      .join(""),
    thinking: ofType("thinking")
      .map(({ thinking }) => thinking)
      .join("\n\n"),
    toolCalls: ofType("tool_use").map(({ id = "", name = "", input }) => ({
      id,
      name,
      arguments: JSON.stringify(input ?? {}),
    })),
    // Signed thinking must come back unchanged, and in its place among the other blocks.
    resend: isPlain ? undefined : { blocks: blocks.filter(({ text }) => text?.trim() !== "") },
  };
}

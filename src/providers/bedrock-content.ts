// Messages and tools as Bedrock's content blocks, and a reply's blocks as text, thinking and calls.

import * as z from "zod";
import type { JsonObject } from "../core/json";
import { anthropicSchema } from "../core/models/anthropic-schema";
import { argumentsOf, imageError, partsOf, requireInline } from "../core/models/message-parts";
import type { Image, Message, ModelReply, ToolDefinition } from "../core/models/model";
import { safeId } from "./anthropic-content";
import { parametersOf } from "./tools";

const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;

export const contentSchema = z.array(
  z.looseObject({
    text: z.string().optional(),
    reasoningContent: z
      .looseObject({ reasoningText: z.looseObject({ text: z.string() }).optional() })
      .optional(),
    toolUse: z.looseObject({ toolUseId: z.string(), name: z.string() }).optional(),
  }),
);

const resendSchema = z.object({ converseBlocks: z.array(z.unknown()) });

interface Turn {
  role: "user" | "assistant";
  content: unknown[];
}

export function bedrockTool(tool: ToolDefinition): JsonObject {
  const { name, description, strict } = tool;
  const schema = parametersOf(tool);
  return {
    toolSpec: {
      name,
      // An empty one is rejected.
      ...(description && { description }),
      inputSchema: { json: strict ? anthropicSchema(schema) : schema },
      ...(strict && { strict }),
    },
  };
}

/** The roles must alternate, so messages from one side are joined. */
export function bedrockTurns(messages: Message[], model: string): Turn[] {
  const turns: Turn[] = [];
  for (const message of messages) {
    const role = message.role === "assistant" ? "assistant" : "user";
    const content = contentOf(message, model);
    const last = turns.at(-1);
    if (last?.role === role) last.content.push(...content);
    else turns.push({ role, content });
  }
  return turns;
}

function contentOf(message: Message, model: string): unknown[] {
  const { role, content, toolCalls = [], toolCallId, resend } = message;
  const blocks = [
    ...partsOf(message).flatMap((part) => blocksOf(part, model)),
    ...toolCalls.map((call) => ({
      toolUse: { toolUseId: safeId(call.id), name: call.name, input: argumentsOf(call) },
    })),
  ];
  const filled = blocks.length > 0 ? blocks : [{ text: content }];
  if (role === "tool") return [{ toolResult: { toolUseId: safeId(toolCallId), content: filled } }];
  return resendSchema.safeParse(resend).data?.converseBlocks ?? filled;
}

function blocksOf(part: string | Image, model: string): JsonObject[] {
  // A block of nothing but white space is rejected.
  if (typeof part === "string") return part.trim() === "" ? [] : [{ text: part }];
  const { mediaType, base64 } = requireInline(part, model);
  const format = IMAGE_TYPE.exec(mediaType)?.[1];
  if (format) return [{ image: { format, source: { bytes: base64 } } }];
  throw imageError(`${model} takes no ${mediaType}. Convert the image to PNG, JPEG, GIF or WebP.`);
}

export function readContent(blocks: z.infer<typeof contentSchema>): ModelReply {
  const thoughts = blocks.flatMap(({ reasoningContent: thought }) => (thought ? [thought] : []));
  // Signed thinking must come back unchanged, and in its place among the other blocks.
  const converseBlocks = blocks
    .filter(({ text }) => text?.trim() !== "")
    .map(({ toolUse, ...block }) =>
      toolUse ? { toolUse: { ...toolUse, toolUseId: safeId(toolUse.toolUseId) } } : block,
    );
  return {
    text: blocks.map(({ text = "" }) => text).join(""),
    thinking: thoughts.flatMap(({ reasoningText }) => reasoningText?.text ?? []).join("\n\n"),
    toolCalls: blocks
      .flatMap(({ toolUse }) => toolUse ?? [])
      .map(({ toolUseId: id, name, input }) => ({
        id,
        name,
        arguments: JSON.stringify(input ?? {}),
      })),
    resend: thoughts.length > 0 ? { converseBlocks } : undefined,
  };
}

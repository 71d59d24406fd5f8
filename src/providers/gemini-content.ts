// Messages and tools as Gemini's contents, and a reply's parts as text, thinking and calls.

import * as z from "zod";
import type { JsonObject } from "../core/json";
import {
  argumentsOf,
  callAnswered,
  imageError,
  inlineImage,
  isMadeUp,
  partsOf,
} from "../core/models/message-parts";
import type { Image, Message, ModelReply, ToolDefinition } from "../core/models/model";
import { splitSystem } from "./http-model";
import type { ModelOptions } from "./provider";
import { parametersOf } from "./tools";

const SUBTYPES = ["png", "jpeg", "webp", "heic", "heif"];
/** Google's stand-in for the signature of a call that the model did not make itself. */
const NO_SIGNATURE = "skip_thought_signature_validator";
const BEFORE_SIGNATURES = /gemini-[12]\./;

export const partSchema = z.looseObject({
  text: z.string().optional(),
  thought: z.boolean().optional(),
  functionCall: z
    .looseObject({ id: z.string().optional(), name: z.string(), args: z.unknown().optional() })
    .optional(),
});

const resendSchema = z.object({ parts: z.array(z.unknown()) });

export function geminiTools(tools: ToolDefinition[]): JsonObject[] {
  const functionDeclarations = tools.map((tool) => ({
    name: tool.name,
    description: tool.description,
    // Unlike `parameters`, this takes JSON Schema as it is.
    parametersJsonSchema: tool.parameters && parametersOf(tool),
  }));
  return [{ functionDeclarations }];
}

export function geminiPrompt(messages: Message[], options: ModelOptions): JsonObject {
  const { system, turns } = splitSystem(messages);
  const contents: { role: string; parts: unknown[] }[] = [];
  turns.forEach((message, index) => {
    const { role } = message;
    const parts = role === "tool" ? [resultAt(turns, index)] : geminiParts(message, options);
    // The results of one turn's calls must come in one turn.
    if (role === "tool" && turns[index - 1]?.role === "tool") contents.at(-1)?.parts.push(...parts);
    else contents.push({ role: role === "assistant" ? "model" : "user", parts });
  });
  return { ...(system && { systemInstruction: { parts: [{ text: system }] } }), contents };
}

function geminiParts(message: Message, { name, model }: ModelOptions): unknown[] {
  const { content, images, toolCalls = [], resend } = message;
  if (!images?.length && toolCalls.length === 0) return [{ text: content }];
  return (
    resendSchema.safeParse(resend).data?.parts ?? [
      ...partsOf(message).map((part) =>
        typeof part === "string" ? { text: part } : imagePart(part, name),
      ),
      ...toolCalls.map((call, index) => ({
        functionCall: { id: givenId(call.id), name: call.name, args: argumentsOf(call) },
        ...(index === 0 && !BEFORE_SIGNATURES.test(model) && { thoughtSignature: NO_SIGNATURE }),
      })),
    ]
  );
}

function imagePart(image: Image, model: string): JsonObject {
  const inline = inlineImage(image);
  if (!inline) return { fileData: { fileUri: image.url, mimeType: typeByEnding(image.url) } };
  const { mediaType, base64 } = inline;
  if (!SUBTYPES.includes(mediaType.replace("image/", ""))) {
    throw imageError(`${model} takes no ${mediaType}. Convert the image to PNG, JPEG or WebP.`);
  }
  return { inlineData: { mimeType: mediaType, data: base64 } };
}

function typeByEnding(url: string): string | undefined {
  const ending = /\.(\w+)$/.exec(url.replace(/[?#].*/s, ""))?.[1]?.toLowerCase();
  const subtype = SUBTYPES.find((one) => one === ending?.replace("jpg", "jpeg"));
  return subtype && `image/${subtype}`;
}

function resultAt(turns: Message[], index: number): JsonObject {
  const call = callAnswered(turns, index);
  const response = { output: turns[index]?.content };
  return { functionResponse: { id: givenId(call?.id), name: call?.name, response } };
}

/** A result has an id only if its call had one. */
function givenId(id = ""): string | undefined {
  return id === "" || isMadeUp(id) ? undefined : id;
}

export function readParts(parts: z.infer<typeof partSchema>[]): ModelReply {
  const calls = parts.flatMap(({ functionCall }) => functionCall ?? []);
  return {
    text: parts.map(({ thought, text }) => (thought ? "" : text)).join(""),
    thinking: parts.map(({ thought, text }) => (thought ? text : "")).join(""),
    toolCalls: calls.map(({ id = "", name, args }) => ({
      id,
      name,
      arguments: JSON.stringify(args ?? {}),
    })),
    // A signature must come back on the very part that bore it.
    resend: parts.some((part) => part.thoughtSignature) ? { parts } : undefined,
  };
}

// Messages as Ollama's own API takes them.

import * as z from "zod";
import type { JsonObject } from "../core/json";
import {
  argumentsOf,
  callAnswered,
  imageError,
  partsOf,
  requireInline,
} from "../core/models/message-parts";
import type { Message } from "../core/models/model";

const resendSchema = z.object({ thinking: z.string() });

export function ollamaMessages(messages: Message[], model: string): JsonObject[] {
  return messages.map((message, index) => {
    const { role, content, images, toolCalls, resend } = message;
    return {
      role,
      content,
      ...(images?.length && {
        content: withMarks(message, model),
        images: images.map((image) => requireInline(image, model).base64),
      }),
      ...(toolCalls?.length && {
        ...resendSchema.safeParse(resend).data,
        tool_calls: toolCalls.map((call) => ({
          function: { name: call.name, arguments: argumentsOf(call) },
        })),
      }),
      ...(role === "tool" && { tool_name: callAnswered(messages, index)?.name }),
    };
  });
}

/** Ollama puts each image where the text says `[img]`, and otherwise before the text. */
function withMarks(message: Message, model: string): string {
  const [mark] = /\[img(-\d*)?\]/.exec(message.content) ?? [];
  if (mark) {
    throw imageError(
      `${model} would put an image where this row's text says ${mark}. Reword the text, or use another provider.`,
    );
  }
  if (message.images?.every(({ at }) => at === 0)) return message.content;
  return partsOf(message)
    .map((part) => (typeof part === "string" ? part : "[img]"))
    .join("");
}

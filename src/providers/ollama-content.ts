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
import { ServerFailure } from "./failures";
import type { Fault } from "./fault";
import { bearer, postJson } from "./http";
import type { ModelOptions } from "./provider";

const resendSchema = z.object({ thinking: z.string() });

const shownSchema = z.object({
  capabilities: z.array(z.string()).optional().catch(undefined),
  projector_info: z.unknown().optional(),
  model_info: z.record(z.string(), z.unknown()).catch({}),
});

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

/** Ollama may drop the images for a model that cannot see, and answer anyway. So it is asked first. */
export function visionCheck(options: ModelOptions): (signal: AbortSignal) => Promise<void> {
  const { name, model, key } = options;
  let canSee: boolean | undefined;
  return async (signal) => {
    const call = { path: "/api/show", headers: bearer(key), body: { model }, signal };
    canSee ??= hasVision(
      await postJson(options, call).catch((error: unknown) => {
        // A gateway may serve chat alone, which must not stop the rows without images.
        if (!(error instanceof ServerFailure) || !isMissingRoute(error.fault)) throw error;
        throw imageError(
          `Cannot tell whether ${name} takes images, as its server does not serve /api/show. Use Ollama's own address.`,
        );
      }),
    );
    if (!canSee) throw imageError(`${name} takes no images. Use a model with vision.`);
  };
}

function isMissingRoute({ status, message }: Fault): boolean {
  return [403, 404, 405].includes(status) && !/\bmodel\b/.test(message);
}

function hasVision(body: JsonObject): boolean {
  const { capabilities, projector_info: projector, model_info: info } = shownSchema.parse(body);
  // Older servers list no capabilities.
  return (
    capabilities?.includes("vision") ??
    (Boolean(projector) || Object.keys(info).some((name) => name.includes(".vision.")))
  );
}

// What every kind of model needs to put a message, or a reply's calls, into its own form.

import { type JsonObject, tryParseObject } from "../json";
import { excerpt } from "../text";
import { CallError } from "./call-error";
import type { Image, Message, ModelReply, ModelRequest, ToolCall } from "./model";

/** A message's text and images, in the order in which they stand. No text is empty. */
export function partsOf({ content, images = [] }: Message): (string | Image)[] {
  const parts = images.flatMap((image, index) => [
    content.slice(images[index - 1]?.at ?? 0, image.at),
    image,
  ]);
  return [...parts, content.slice(images.at(-1)?.at ?? 0)].filter((part) => part !== "");
}

export function hasImages(messages: Message[]): boolean {
  return messages.some(({ images }) => images?.length);
}

/** Only this row fails, as the rows without images can still be judged. */
export function imageError(message: string): CallError {
  return new CallError("image", "fail-row", message);
}

export function requireImagesIn(roles: Message["role"][], messages: Message[], name: string): void {
  const misplaced = messages.find(({ role, images }) => images?.length && !roles.includes(role));
  if (!misplaced) return;
  throw imageError(
    `${name} takes no image in the ${misplaced.role} role. Move the image to a user's message.`,
  );
}

interface InlineImage {
  mediaType: string;
  base64: string;
}

/** Undefined for an address. */
export function inlineImage({ url }: Image): InlineImage | undefined {
  const [head, type = "", parameters = ""] = /^data:([^;,]*)([^,]*),/i.exec(url) ?? [];
  if (head === undefined) return undefined;
  if (!/;base64$/i.test(parameters)) {
    throw imageError("An image's data URL is not in base64. Write it as data:image/png;base64,….");
  }
  const mediaType = type.toLowerCase().replace("image/jpg", "image/jpeg");
  return { mediaType, base64: url.slice(head.length) };
}

/** For an API that fetches nothing. */
export function requireInline(image: Image, name: string): InlineImage {
  const inline = inlineImage(image);
  if (inline) return inline;
  throw imageError(
    `${name} cannot take an image's address (${excerpt(image.url, 80)}), and JudgeLens never fetches one. Save the image in the workspace, or give it as a data URL.`,
  );
}

/** For an API that takes a call's arguments only as an object. */
export function argumentsOf(call: ToolCall): JsonObject {
  const value = tryParseObject(call.arguments.trim() || "{}");
  if (value) return value;
  const message = `The arguments of a call of ${call.name} are not a JSON object, so the call cannot be sent to the model: ${excerpt(call.arguments, 80)}`;
  throw new CallError("tools", "fail-row", message);
}

/** The call that the tool's message at `index` answers. Ids may be used again in a later turn. */
export function callAnswered(messages: Message[], index: number): ToolCall | undefined {
  const calls = messages.slice(0, index).flatMap(({ toolCalls = [] }) => toolCalls);
  return calls.reverse().find(({ id }) => id === messages[index]?.toolCallId);
}

/** A reply without the extras that are empty, or that nothing reads and would only fill the store. */
export function replyTo({ messages, schema }: ModelRequest, reply: ModelReply): ModelReply {
  const { text, usage, thinking, toolCalls = [], resend } = reply;
  if (schema) return { text, usage };
  const plain = { text, usage, ...(thinking?.trim() && thinking !== text && { thinking }) };
  if (toolCalls.length === 0) return plain;
  return { ...plain, toolCalls: withIds(toolCalls, messages), ...(resend ? { resend } : {}) };
}

/** Gives each call of a reply to `messages` an id of its own, the same in every run. */
export function withIds(calls: ToolCall[], messages: Message[]): ToolCall[] {
  return calls.map((call, index) => {
    if (call.id && calls.findIndex(({ id }) => id === call.id) === index) return call;
    // Mistral's models insist on nine letters and digits.
    const [turn, place] = [String(messages.length), String(index)];
    return { ...call, id: `call${turn.padStart(3, "0")}${place.padStart(2, "0")}` };
  });
}

export function isMadeUp(id: string): boolean {
  return /^call\d{5,}$/.test(id);
}

/** For an API whose system prompt is text alone. */
export function systemTexts(messages: Message[]): string[] {
  const system = messages.filter(({ role }) => role === "system");
  if (system.some(({ images }) => images?.length)) {
    throw imageError("This model takes no image in a system message. Move it to the user's turn.");
  }
  return system.map(({ content }) => content);
}

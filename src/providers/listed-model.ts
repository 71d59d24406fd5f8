// What a server's list says of each model, beyond its name.

import * as z from "zod";

export interface ListedModel {
  name: string;
  /** Whether it answers messages, where the list says so. */
  chats?: boolean;
  retired?: boolean;
  /** The day of its announced end, as YYYY-MM-DD. */
  endsOn?: string;
}

/** Most lists do not say what a model is for, so the well-known families are told by name. */
const NOT_FOR_CHAT = [
  /embed(?!ded)|rerank|whisper|transcribe|moderation|prompt-guard|orpheus|turbo-instruct/i,
  /(^|[-/])(tts|dall-e|sora|bge|all-minilm|babbage|davinci)([-:]|$)/i,
  /^(gpt|chatgpt|gemini)-(.*-)?(image|audio|realtime|live|nano-banana)(-|$)/i,
];

export function isForChat({ name, chats }: ListedModel): boolean {
  return chats !== false && !NOT_FOR_CHAT.some((family) => family.test(name));
}

const day = z
  .string()
  .regex(/^\d{4}-\d\d-\d\d/)
  .transform((time) => time.slice(0, 10))
  .optional()
  .catch(undefined);

/** An entry of OpenAI's list, or of Anthropic's. */
export const listedModelSchema = z
  .object({
    id: z.string(),
    shutdown_date: day,
    retires_at: day,
    lifecycle: z.string().optional().catch(undefined),
  })
  .transform(({ id, shutdown_date: shutdown, retires_at: retires, lifecycle }): ListedModel => {
    // Anthropic's models can outlive their date, so only their lifecycle says that they are gone.
    const isPast = shutdown !== undefined && Date.parse(shutdown) <= Date.now();
    return { name: id, retired: isPast || lifecycle === "retired", endsOn: shutdown ?? retires };
  });

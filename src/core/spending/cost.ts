import type { Endpoint, ModelRequest, Usage } from "../models/model";
import type { CallSettings, Price } from "../suite/settings";
import { textLength } from "../text";

const FREE: Price = { input: 0, output: 0 };
const LETTERS_PER_TOKEN = 4;
const TOKENS_OF_AN_ANSWER = 250;
/** Providers take from 85 to a few thousand, by the model and the picture's size in pixels. */
export const TOKENS_OF_AN_IMAGE = 1000;
const TOKENS_PER_PRICE = 1_000_000;

/** Undefined when it is unknown. No prices are built in, as they would soon be wrong. */
export function priceOf(
  model: Endpoint,
  { prices }: Pick<CallSettings, "prices">,
): Price | undefined {
  return prices[model.name] ?? (model.paid && !model.unmetered ? undefined : FREE);
}

/** In US dollars; undefined when it is unknown. */
export function costOf(usage: Usage | undefined, price: Price | undefined): number | undefined {
  if (price?.input === 0 && price.output === 0) return 0;
  if (!usage || !price) return undefined;
  return (usage.inputTokens * price.input + usage.outputTokens * price.output) / TOKENS_PER_PRICE;
}

export function totalTokens({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}

/** A rough guess, in which a reply is about as long as its schema. It leaves out any thinking. */
export function estimateUsage({ messages, schema, tools }: ModelRequest): Usage {
  const schemaLength = schema ? JSON.stringify(schema).length : 0;
  let letters = schemaLength + (tools?.length ? JSON.stringify(tools).length : 0);
  for (const { content, images, toolCalls } of messages) {
    if (images) letters += images.length * TOKENS_OF_AN_IMAGE * LETTERS_PER_TOKEN;
    for (const call of toolCalls ?? []) letters += call.name.length + textLength(call.arguments);
    // Nearly all text is ASCII, whose length is known without a search.
    letters += Buffer.byteLength(content) === content.length ? content.length : textLength(content);
  }
  return {
    inputTokens: Math.ceil(letters / LETTERS_PER_TOKEN),
    outputTokens: schema ? Math.ceil(schemaLength / LETTERS_PER_TOKEN) : TOKENS_OF_AN_ANSWER,
  };
}

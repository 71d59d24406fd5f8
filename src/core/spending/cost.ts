import type { Endpoint, JsonSchema, ModelRequest, Usage } from "../models/model";
import type { CallSettings } from "../suite/settings";
import { textLength } from "../text";
import { type Price, rateFor } from "./price";

const FREE: Price = { input: 0, output: 0 };
const LETTERS_PER_TOKEN = 4;
const TOKENS_OF_AN_ANSWER = 250;
/** Providers take from 85 to a few thousand, by the model and the picture's size in pixels. */
export const TOKENS_OF_AN_IMAGE = 1000;
const TOKENS_PER_PRICE = 1_000_000;

/** Undefined when it is unknown. The user's price wins over the built-in one. */
export function priceOf(
  model: Endpoint,
  { prices }: Pick<CallSettings, "prices">,
): Price | undefined {
  return (
    prices[model.name] ?? (model.paid && !model.unmetered ? model.listPrice?.(Date.now()) : FREE)
  );
}

/** Of one call, in US dollars; undefined when it is unknown. */
export function costOf(usage: Usage | undefined, price: Price | undefined): number | undefined {
  if (usage?.cost !== undefined) return usage.cost;
  if (price?.input === 0 && price.output === 0) return 0;
  if (!usage || !price) return undefined;
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = usage;
  const { input, output, cacheRead = input, cacheWrite = input } = price;
  const total =
    (inputTokens - cacheReadTokens - cacheWriteTokens) * rateFor(input, inputTokens) +
    cacheReadTokens * rateFor(cacheRead, inputTokens) +
    cacheWriteTokens * rateFor(cacheWrite, inputTokens) +
    outputTokens * rateFor(output, inputTokens);
  return total / TOKENS_PER_PRICE;
}

/** The part of a call's usage that tells of the provider's cache. Most calls have none. */
export function cacheUsage(read = 0, written = 0): Partial<Usage> {
  return {
    ...(read > 0 && { cacheReadTokens: read }),
    ...(written > 0 && { cacheWriteTokens: written }),
  };
}

export function totalTokens({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}

/** A rough guess, in which a reply is about as long as its schema. It leaves out any thinking. */
export function estimateUsage({ messages, schema, tools, replyTokens }: ModelRequest): Usage {
  const schemaLength = schema ? lengthOf(schema) : 0;
  let letters = schemaLength + (tools?.length ? JSON.stringify(tools).length : 0);
  for (const { content, images, toolCalls } of messages) {
    if (images) letters += images.length * TOKENS_OF_AN_IMAGE * LETTERS_PER_TOKEN;
    for (const call of toolCalls ?? []) letters += call.name.length + textLength(call.arguments);
    // Nearly all text is ASCII, whose length is known without a search.
    letters += Buffer.byteLength(content) === content.length ? content.length : textLength(content);
  }
  return {
    inputTokens: Math.ceil(letters / LETTERS_PER_TOKEN),
    outputTokens:
      replyTokens ?? (schema ? Math.ceil(schemaLength / LETTERS_PER_TOKEN) : TOKENS_OF_AN_ANSWER),
  };
}

/** All the rows of a run ask for the same few schemas. */
const schemaLengths = new WeakMap<JsonSchema, number>();

function lengthOf(schema: JsonSchema): number {
  const length = schemaLengths.get(schema) ?? JSON.stringify(schema).length;
  schemaLengths.set(schema, length);
  return length;
}

import { digest } from "../hash";
import { canonicalJson } from "../json";
import type { Attempt } from "../runs/run";
import type { Model, ModelRequest } from "./model";

export interface CachedReply {
  /** The last is the valid reply. One before it is the reply that needed repair. */
  attempts: Attempt[];
  /** When it was bought, in ISO 8601. */
  at: string;
}

export interface ReplyCache {
  /** The replies under a key, oldest first. */
  get(key: string): Iterable<CachedReply>;
  /** Brings replies that are kept elsewhere within reach of `get`. Undefined if there can be none. */
  fetch?(keys: Iterable<string>): Promise<void> | undefined;

  put(key: string, reply: CachedReply): void;
  close(): void;
}

export interface EmbeddingCache extends Pick<ReplyCache, "fetch" | "close"> {
  get(key: string): Float32Array | undefined;
  put(key: string, vector: Float32Array): void;
}

export type CacheKeyOf = (request: ModelRequest, sample: number) => string;

export function cacheKeysFor(model: Model): CacheKeyOf {
  const identity = canonicalJson(model.identity);
  return (request, sample) => digest(`${identity}\n${sample}\n${requestText(request)}`, 32);
}

/**
 * Equal for equal requests, and for no others. Keys are stored, so it must not depend on the order
 * of a message's fields or on any others, and a part that a request lacks must leave no trace.
 */
export function requestText(request: ModelRequest): string {
  const { messages, schema, tools, providerTools, toolChoice, parallelCalls } = request;
  const turns = messages.map(({ role, content, images, toolCalls, toolCallId, resend }) => ({
    role,
    content,
    images: listed(images, ({ url, at, detail }) => [url, at, detail]),
    toolCalls: listed(toolCalls, (call) => [call.id, call.name, call.arguments]),
    toolCallId,
    // A database may give its keys back in another order.
    resend: resend === undefined ? undefined : canonicalJson(resend),
  }));
  const offered = listed(tools, (one) => [one.name, one.description, one.parameters, one.strict]);
  const isSaid = [providerTools, toolChoice, parallelCalls].some((value) => value !== undefined);
  const said = isSaid ? [{ providerTools, toolChoice, parallelCalls }] : [];
  return JSON.stringify([turns, schema ?? null, ...(offered ?? []), ...said]);
}

function listed<Item>(
  items: Item[] | undefined,
  fields: (item: Item) => unknown,
): unknown[] | undefined {
  return items?.length ? items.map(fields) : undefined;
}

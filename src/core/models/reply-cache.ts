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
  return ({ messages, schema }, sample) => {
    // Keys are stored, so they must not depend on the order of a message's fields, or on any others.
    const turns = messages.map(({ role, content }) => ({ role, content }));
    return digest(`${identity}\n${sample}\n${JSON.stringify([turns, schema ?? null])}`, 32);
  };
}

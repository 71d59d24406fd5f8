import { digest } from "../hash";
import { canonicalJson } from "../json";
import type { Attempt } from "../runs/run";
import type { Model, ModelRequest } from "./model";

export interface CachedReply {
  /** The last is the valid reply. One before it is the reply that needed repair. */
  attempts: Attempt[];
}

export interface ReplyCache {
  /** The first reply that was ever stored under the key. */
  get(key: string): CachedReply | undefined;
  put(key: string, reply: CachedReply): void;
}

export type CacheKeyOf = (request: ModelRequest, sample: number) => string;

export function cacheKeysFor(model: Model): CacheKeyOf {
  const identity = canonicalJson(model.identity);
  return ({ messages, schema }, sample) =>
    digest(`${identity}\n${sample}\n${JSON.stringify([messages, schema])}`, 32);
}

import { digest } from "../hash";
import { canonicalJson } from "../json";
import type { Question } from "../judging/mode";
import { readReply } from "../judging/reply-format";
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
  /** Readies the place for a reply, so that `put` has only to write it. */
  prepare(key: string): void;
  put(key: string, reply: CachedReply): void;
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

/** The oldest reply that is valid by today's rules, which is the one that every run is served. */
export function firstValidReply(
  cache: ReplyCache | undefined,
  key: string,
  question: Question<unknown>,
): { reply: unknown; attempts: Attempt[] } | undefined {
  for (const { attempts } of cache?.get(key) ?? []) {
    const read = readReply(attempts.at(-1)?.reply ?? "", question);
    if ("reply" in read) return { reply: read.reply, attempts };
  }
  return undefined;
}

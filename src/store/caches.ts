import type { CachedReply, EmbeddingCache, ReplyCache } from "../core/models/reply-cache";
import { CACHE_FOLDERS, KeyedLog, type Log } from "./keyed-log";
import type { TeamStore } from "./postgres/team-store";

const BYTES = Float32Array.BYTES_PER_ELEMENT;

/** Embeddings, each as little-endian 32-bit floats in base64. */
export class VectorCache implements EmbeddingCache {
  private readonly log: Log;

  constructor(store: string, team?: TeamStore) {
    this.log = team?.openLog("embeddings") ?? new KeyedLog(store, CACHE_FOLDERS.embeddings.own);
  }

  fetch(keys: Iterable<string>): Promise<void> | undefined {
    return this.log.fetch?.(keys);
  }

  get(key: string): Float32Array | undefined {
    for (const { vector } of this.log.get(key)) {
      const bytes = Buffer.from(typeof vector === "string" ? vector : "", "base64");
      if (bytes.length === 0 || bytes.length % BYTES !== 0) continue;
      return new Float32Array(bytes.length / BYTES).map((_, at) => bytes.readFloatLE(at * BYTES));
    }
    return undefined;
  }

  put(key: string, vector: Float32Array): void {
    const bytes = Buffer.alloc(vector.byteLength);
    vector.forEach((value, at) => bytes.writeFloatLE(value, at * BYTES));
    this.log.put(key, { vector: bytes.toString("base64") });
  }

  close(): void {
    this.log.close();
  }
}

/** For work that leaves the cache alone, and yet must not buy one reply twice. */
export class MemoryCache implements ReplyCache {
  private readonly replies = new Map<string, CachedReply[]>();

  get(key: string): CachedReply[] {
    return this.replies.get(key) ?? [];
  }

  put(key: string, reply: CachedReply): void {
    this.replies.set(key, [...this.get(key), reply]);
  }

  close(): void {
    this.replies.clear();
  }
}

/** The replies that were paid for. */
export class FileCache implements ReplyCache {
  private readonly log: Log;

  constructor(store: string, team?: TeamStore) {
    this.log = team?.openLog("replies") ?? new KeyedLog(store, CACHE_FOLDERS.replies.own);
  }

  fetch(keys: Iterable<string>): Promise<void> | undefined {
    return this.log.fetch?.(keys);
  }

  *get(key: string): Generator<CachedReply> {
    for (const entry of this.log.get(key)) {
      if (Array.isArray(entry.attempts)) yield entry as unknown as CachedReply;
    }
  }

  put(key: string, reply: CachedReply): void {
    this.log.put(key, reply);
  }

  close(): void {
    this.log.close();
  }
}

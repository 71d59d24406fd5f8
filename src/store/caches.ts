import type { CachedReply, EmbeddingCache, ReplyCache } from "../core/models/reply-cache";
import { CACHE_FOLDERS, type CacheKind, KeyedLog, type Log } from "./keyed-log";
import type { TeamStore } from "./postgres/team-store";

/** What the caches on disk share. With a team, its entries are served too. */
abstract class StoredCache {
  protected readonly log: Log;

  constructor(kind: CacheKind, store: string, team: TeamStore | undefined) {
    this.log = team?.openLog(kind) ?? new KeyedLog(store, CACHE_FOLDERS[kind].own);
  }

  fetch(keys: Iterable<string>): Promise<void> | undefined {
    return this.log.fetch?.(keys);
  }

  close(): void {
    this.log.close();
  }
}

/** The replies that were paid for. */
export class FileCache extends StoredCache implements ReplyCache {
  constructor(store: string, team?: TeamStore) {
    super("replies", store, team);
  }

  *get(key: string): Generator<CachedReply> {
    for (const entry of this.log.get(key)) {
      if (Array.isArray(entry.attempts)) yield entry as unknown as CachedReply;
    }
  }

  put(key: string, reply: CachedReply): void {
    this.log.put(key, reply);
  }
}

const BYTES = Float32Array.BYTES_PER_ELEMENT;

/** Embeddings, each as little-endian 32-bit floats in base64. */
export class VectorCache extends StoredCache implements EmbeddingCache {
  constructor(store: string, team?: TeamStore) {
    super("embeddings", store, team);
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

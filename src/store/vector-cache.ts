import type { EmbeddingCache } from "../core/models/reply-cache";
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

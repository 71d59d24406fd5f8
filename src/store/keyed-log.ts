import { closeSync, existsSync, fstatSync } from "node:fs";
import { join } from "node:path";
import { isObject, type JsonObject, tryParse } from "../core/json";
import {
  append,
  type Extent,
  linesIn,
  namesIn,
  NEWLINE,
  openForAppend,
  readExtent,
  streamLines,
} from "./files";

/** Where a store keeps its own entries, and its copies of a team's. */
export const CACHE_FOLDERS = {
  replies: { own: "cache/v1", team: "cache/team/v1" },
  embeddings: { own: "cache/embeddings/v1", team: "cache/team/embeddings/v1" },
};

export type CacheKind = keyof typeof CACHE_FOLDERS;

export interface Log extends Pick<KeyedLog, "get" | "prepare" | "put" | "close"> {
  /** Brings a team's entries within reach of `get`. */
  fetch?(keys: Iterable<string>): Promise<void>;
}

interface Shard {
  path: string;
  file: number;
  /** How far the file has been indexed. */
  indexed: number;
  extents: Map<string, Extent[]>;
}

/**
 * Entries in up to 256 append-only files, by the start of their key, so that a small run reads
 * a small part of a large cache. Memory holds where entries are, not their text.
 */
export class KeyedLog {
  private readonly shards = new Map<string, Shard>();

  constructor(
    private readonly store: string,
    private readonly folder: string,
  ) {}

  /** Oldest first. */
  *get(key: string): Generator<JsonObject> {
    const known = this.shards.has(key.slice(0, 2)) || existsSync(this.pathOf(key));
    if (!known) return;
    const shard = this.shardOf(key);
    for (let position = 0; ; position++) {
      if (!shard.extents.get(key)?.[position]) catchUp(shard);
      const extent = shard.extents.get(key)?.[position];
      if (!extent) return;
      const entry = parseEntry(readExtent(shard.file, extent).toString());
      if (entry) yield entry;
    }
  }

  /** All of them, and each key's oldest first. */
  async *entries(): AsyncGenerator<JsonObject> {
    const folder = join(this.store, this.folder);
    for (const name of namesIn(folder).filter((one) => one.endsWith(".jsonl"))) {
      for await (const [text] of streamLines(join(folder, name))) {
        const entry = parseEntry(text);
        if (typeof entry?.key === "string") yield entry;
      }
    }
  }

  prepare(key: string): void {
    this.shardOf(key);
  }

  put(key: string, entry: object): void {
    const { file, path } = this.shardOf(key);
    // The first newline ends any line that a killed process left torn.
    append(file, path, `\n${JSON.stringify({ key, ...entry })}\n`);
  }

  close(): void {
    for (const { file } of this.shards.values()) closeSync(file);
    this.shards.clear();
  }

  private pathOf(key: string): string {
    return join(this.store, this.folder, `${key.slice(0, 2)}.jsonl`);
  }

  private shardOf(key: string): Shard {
    let shard = this.shards.get(key.slice(0, 2));
    if (!shard) {
      const path = this.pathOf(key);
      shard = { path, file: openForAppend(this.store, path), indexed: 0, extents: new Map() };
      this.shards.set(key.slice(0, 2), shard);
    }
    return shard;
  }
}

/** Indexes what was appended since the last look, by this process or any other. */
function catchUp(shard: Shard): void {
  const unread = fstatSync(shard.file).size - shard.indexed;
  if (unread <= 0) return;
  const bytes = readExtent(shard.file, [shard.indexed, unread]);
  for (const [text, extent] of linesIn(bytes, shard.indexed)) {
    const key = parseEntry(text)?.key;
    if (typeof key === "string")
      shard.extents.set(key, [...(shard.extents.get(key) ?? []), extent]);
  }
  shard.indexed += bytes.lastIndexOf(NEWLINE) + 1;
}

function parseEntry(text: string): JsonObject | undefined {
  const entry = tryParse(text);
  return isObject(entry) ? entry : undefined;
}

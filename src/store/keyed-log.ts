import { closeSync, existsSync } from "node:fs";
import { join } from "node:path";
import { type JsonObject, tryParseObject } from "../core/json";
import {
  append,
  type Extent,
  namesIn,
  NEWLINE,
  openForAppend,
  readExtent,
  readRest,
  streamLines,
} from "./files";
import { expanded, shortened } from "./short-reply";

/** Where a store keeps its own entries, and its copies of a team's. */
export const CACHE_FOLDERS = {
  replies: { own: "cache/v1", team: "cache/team/v1" },
  embeddings: { own: "cache/embeddings/v1", team: "cache/team/embeddings/v1" },
};

export type CacheKind = keyof typeof CACHE_FOLDERS;

export interface Log extends Pick<KeyedLog, "get" | "put" | "close"> {
  /** Brings a team's entries within reach of `get`. */
  fetch?(keys: Iterable<string>): Promise<void>;
}

const KEY_OPENING = '{"key":"';
const QUOTE = 0x22;

interface Shard {
  path: string;
  file: number;
  /** How far the file has been indexed. */
  indexed: number;
  /** Where each key's oldest entry is. */
  first: Map<string, Extent>;
  /** Apart, as few keys have more than one. */
  later: Map<string, Extent[]>;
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
      if (!extentOf(shard, key, position)) catchUp(shard);
      const extent = extentOf(shard, key, position);
      if (!extent) return;
      const entry = tryParseObject(readExtent(shard.file, extent).toString());
      if (entry) yield expanded(entry);
    }
  }

  /** All of them, and each key's oldest first. */
  async *entries(): AsyncGenerator<JsonObject> {
    const folder = join(this.store, this.folder);
    for (const name of namesIn(folder).filter((one) => one.endsWith(".jsonl"))) {
      for await (const [text] of streamLines(join(folder, name))) {
        const entry = tryParseObject(text);
        if (typeof entry?.key === "string") yield expanded(entry);
      }
    }
  }

  put(key: string, entry: object): void {
    const { file, path } = this.shardOf(key);
    // The first newline ends any line that a killed process left torn.
    append(file, path, `\n${JSON.stringify({ key, ...shortened(entry) })}\n`);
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
      const file = openForAppend(this.store, path);
      shard = { path, file, indexed: 0, first: new Map(), later: new Map() };
      this.shards.set(key.slice(0, 2), shard);
    }
    return shard;
  }
}

function extentOf({ first, later }: Shard, key: string, position: number): Extent | undefined {
  return position === 0 ? first.get(key) : later.get(key)?.[position - 1];
}

/** Indexes what was appended since the last look, by this process or any other. */
function catchUp(shard: Shard): void {
  const bytes = readRest(shard.file, shard.indexed);
  let start = 0;
  for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
    const key = end > start ? keyOf(bytes, start, end) : undefined;
    if (key !== undefined) {
      const extent: Extent = [shard.indexed + start, end - start];
      if (!shard.first.has(key)) shard.first.set(key, extent);
      else shard.later.set(key, [...(shard.later.get(key) ?? []), extent]);
    }
    start = end + 1;
  }
  shard.indexed += start;
}

/** `put` writes the key first, which spares parsing the line. `get` passes over a torn one. */
function keyOf(bytes: Buffer, start: number, end: number): string | undefined {
  const keyStart = start + KEY_OPENING.length;
  if (bytes.toString("latin1", start, keyStart) === KEY_OPENING) {
    const keyEnd = bytes.indexOf(QUOTE, keyStart);
    return keyEnd >= 0 && keyEnd < end ? bytes.toString("utf8", keyStart, keyEnd) : undefined;
  }
  const key = tryParseObject(bytes.toString("utf8", start, end))?.key;
  return typeof key === "string" ? key : undefined;
}

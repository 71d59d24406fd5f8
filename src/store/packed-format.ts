// Format 2 holds the bytes of a finished journal of format 1 in less space. Offsets always count
// those bytes, so a row keeps its place when its journal is packed.

import { createHash } from "node:crypto";
import { brotliCompressSync, brotliDecompressSync, constants } from "node:zlib";
import { isObject, tryParseObject } from "../core/json";
import { NEWLINE, readExtent } from "./files";
import { isRunId } from "./journal-paths";

export const PLAIN_OPENING = '{"type":"run","format":1,';
export const PACKED_OPENING = '{"type":"run","format":2,';

/** Latin-1 keeps a line's bytes as they are, and its length is their number. */
export const BYTES = "latin1";

/** How many unpacked blocks a reader keeps. */
export const BLOCKS_IN_MEMORY = 24;

/** The line of JSON before a block. The table and the compressed lines follow it. */
export interface BlockHead {
  /** The part of the journal that it holds. */
  start: number;
  size: number;
  tableBytes: number;
  dataBytes: number;
  checksum: string;
  /** How many of its lines each earlier run holds. */
  sources?: Record<string, number>;
  /** In plain text, where every release looks for them before it prunes an image. */
  images?: string[];
}

export interface Block extends BlockHead {
  /** Of its table, in the file. */
  position: number;
}

/** Stands for a line of an earlier run, with other values in its varying fields. */
export interface Reference {
  runId: string;
  offset: number;
  /** Of the line that it stands for. */
  length: number;
  varying: string[];
}

/** A table has an entry for each line that the block holds itself: a digest, and its offset there. */
export const DIGEST_BYTES = 8;
export const OFFSET_BYTES = 3;
export const ENTRY_BYTES = DIGEST_BYTES + OFFSET_BYTES;

/** What differs between two runs of one row with the same replies. It is part of the format. */
const VARYING =
  /("(?:(?:line|endLine|index|durationMs)":\d+|cached":\w+|shared":\[\d+,\d+\]|embedding":\{[^}]*\},"outcome":|outcome":))/;

export function splitLine(line: string): { stable: string; varying: string[] } {
  const parts = line.split(VARYING);
  return {
    stable: parts.filter((_, at) => at % 2 === 0).join("\t"),
    varying: parts.filter((_, at) => at % 2 === 1),
  };
}

export function withVarying(line: string, varying: string[]): string {
  const parts = line.split(VARYING);
  return parts.map((part, at) => (at % 2 === 0 ? part : varying[(at - 1) / 2])).join("");
}

export function referenceText({ runId, offset, length, varying }: Reference): string {
  return `@${[runId, offset, length, ...varying].join("\t")}`;
}

function parseEntry(text: string): string | Reference {
  if (!text.startsWith("@")) return text;
  const [runId = "", offset, length, ...varying] = text.slice(1).split("\t");
  return { runId, offset: Number(offset), length: Number(length), varying };
}

/** The higher quality saves a fifth in four times the time, so it is kept for a file's start. */
const THOROUGH_BYTES = 4 * 1024 * 1024;

export function compress(bytes: Buffer, offset = Infinity): Buffer {
  return brotliCompressSync(bytes, {
    chunkSize: 64 * 1024,
    params: { [constants.BROTLI_PARAM_QUALITY]: offset < THOROUGH_BYTES ? 5 : 1 },
  });
}

export function decompress(bytes: Buffer): Buffer {
  return brotliDecompressSync(bytes, { chunkSize: 128 * 1024 });
}

export function blockBytes(
  head: Omit<BlockHead, "tableBytes" | "dataBytes" | "checksum">,
  table: Buffer,
  entries: string[],
): Buffer {
  const data = compress(Buffer.from(entries.join("\n"), BYTES), head.start);
  const body = Buffer.concat([table, data]);
  const lengths = { tableBytes: table.length, dataBytes: data.length };
  const line = JSON.stringify({ ...head, ...lengths, checksum: checksumOf(head, body) });
  return Buffer.concat([Buffer.from(`${line}\n`), body, Buffer.of(NEWLINE)]);
}

function checksumOf({ start, size }: Pick<BlockHead, "start" | "size">, body: Buffer): string {
  return createHash("sha256").update(`${start} ${size}\n`).update(body).digest("hex").slice(0, 16);
}

/** Undefined if the block is damaged. */
export function readBody(file: number, block: Block): Buffer | undefined {
  const body = readExtent(file, [block.position, block.tableBytes + block.dataBytes]);
  return checksumOf(block, body) === block.checksum ? body : undefined;
}

/** By their offsets in the journal. */
export type Entries = Map<number, string | Reference>;

export function readEntries(file: number, block: Block): Entries | undefined {
  const body = readBody(file, block);
  if (!body) return undefined;
  const entries: Entries = new Map();
  let offset = block.start;
  for (const text of decompress(body.subarray(block.tableBytes)).toString(BYTES).split("\n")) {
    const entry = parseEntry(text);
    entries.set(offset, entry);
    offset += entry.length + 1;
  }
  return entries;
}

/** Undefined for any other line. */
export function parseBlockHead(text: string): BlockHead | undefined {
  const head = tryParseObject(text);
  if (!head || typeof head.checksum !== "string") return undefined;
  const { start, size, tableBytes, dataBytes, sources = {} } = head;
  const counts = [start, size, tableBytes, dataBytes];
  if (!counts.every((count) => Number.isSafeInteger(count) && Number(count) >= 0)) return undefined;
  // Ids become paths.
  if (!isObject(sources) || !Object.keys(sources).every(isRunId)) return undefined;
  return head as unknown as BlockHead;
}

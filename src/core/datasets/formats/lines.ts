import { isUtf8 } from "node:buffer";
import { type Chunks, type Encoding, toUtf8 } from "./encoding";
import { MAX_ROW_SIZE, megabytes } from "./limits";
import type { Fault } from "./record";

export interface Line {
  number: number;
  /** Where there is a fault, only as much as could be decoded. */
  text: string;
  fault?: Fault;
}

export type Lines = AsyncIterable<Line[]>;

const LINE_BREAK = /\r\n|\n|\r/;
const LF = 0x0a;
const CR = 0x0d;
const REPLACEMENT = "\ufffd";
const BATCH_BYTES = 64 * 1024;

/** Yields a file's lines in batches, whatever its line endings. */
export async function* readLines(
  chunks: Chunks,
  encoding: Encoding,
  maxBytes = MAX_ROW_SIZE,
): AsyncGenerator<Line[]> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  let endedOnCr = false;
  let count = 0;

  function toLine(content: string | Buffer): Line {
    const number = ++count;
    // Joining files leaves byte-order marks at the start of later lines too.
    const text = content.toString().replace(/^\ufeff+/, "");
    if (typeof content === "string" || isUtf8(content)) return { number, text };
    const message = `This line is not valid ${encoding.toUpperCase()}. Save the file as UTF-8.`;
    return { number, text, fault: { line: number, column: invalidColumn(content), message } };
  }

  function takeLines(last: Buffer): Line[] {
    const overflowed = pendingBytes > maxBytes;
    const bytes = overflowed ? last : Buffer.concat([...pending, last]);
    pending = [];
    pendingBytes = 0;
    const contents = splitLines(bytes);
    const lines = (last.length > 0 ? contents.slice(0, -1) : contents).map(toLine);
    if (overflowed && lines[0]) lines[0] = tooLong(lines[0].number, maxBytes);
    return lines;
  }

  for await (const whole of toUtf8(inBatches(chunks), encoding)) {
    if (whole.length === 0) continue;
    const chunk: Buffer = endedOnCr && whole[0] === LF ? whole.subarray(1) : whole;
    endedOnCr = chunk.at(-1) === CR;
    const end = Math.max(chunk.lastIndexOf(LF), chunk.lastIndexOf(CR)) + 1;
    if (end > 0) yield takeLines(chunk.subarray(0, end));
    pendingBytes += chunk.length - end;
    if (pendingBytes <= maxBytes) pending.push(chunk.subarray(end));
  }
  if (pendingBytes > 0) yield takeLines(Buffer.alloc(0));
}

export function isBlank({ text, fault }: Line): boolean {
  return !fault && text.trim() === "";
}

export function textOf(lines: Line[]): string {
  return lines.map(({ text }) => text).join("\n");
}

async function* inBatches(chunks: Chunks): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += BATCH_BYTES)
      yield chunk.subarray(at, at + BATCH_BYTES);
  }
}

function splitLines(bytes: Buffer): (string | Buffer)[] {
  if (isUtf8(bytes)) return bytes.toString().split(LINE_BREAK);
  // Latin-1 maps bytes to characters one to one, so it finds the lines without harming them.
  return bytes
    .toString("latin1")
    .split(LINE_BREAK)
    .map((line) => Buffer.from(line, "latin1"));
}

/** The first replacement character that the file does not itself spell out. */
function invalidColumn(bytes: Buffer): number {
  const text = bytes.toString();
  let from = 0;
  let offset = 0;
  for (;;) {
    const at = text.indexOf(REPLACEMENT, from);
    offset += Buffer.byteLength(text.slice(from, at));
    if (bytes.toString("hex", offset, offset + 3) !== "efbfbd") return at + 1;
    from = at + 1;
    offset += 3;
  }
}

function tooLong(number: number, maxBytes: number): Line {
  const message = `This line is longer than ${megabytes(maxBytes)}. Put each row on a line of its own.`;
  return { number, text: "", fault: { line: number, column: 1, message } };
}

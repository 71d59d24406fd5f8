import { isUtf8 } from "node:buffer";

/** A line that is not text, with the reason. */
export interface BadLine {
  column: number;
  message: string;
}

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

const MAX_LINE_MEGABYTES = 32;
const MAX_LINE_BYTES = MAX_LINE_MEGABYTES * 1024 * 1024;
const LINE_BREAK = /\r\n|\n|\r/;
const LF = 0x0a;
const CR = 0x0d;

const TOO_LONG: BadLine = {
  column: 1,
  message: `This line is longer than ${MAX_LINE_MEGABYTES} MB. Put each row on a line of its own.`,
};

/** Yields a file's lines in batches, whatever its byte-order mark and line endings. */
export async function* readLines(chunks: Chunks): AsyncGenerator<(string | BadLine)[]> {
  let pending: Buffer[] = [];
  let pendingBytes = 0;
  let endedOnCr = false;

  function takeLines(last: Buffer): (string | BadLine)[] {
    const overflowed = pendingBytes > MAX_LINE_BYTES;
    const lines = decodeLines(overflowed ? last : Buffer.concat([...pending, last]));
    if (overflowed) lines[0] = TOO_LONG;
    pending = [];
    pendingBytes = 0;
    return lines;
  }

  for await (const whole of toUtf8(chunks)) {
    if (whole.length === 0) continue;
    const chunk: Buffer = endedOnCr && whole[0] === LF ? whole.subarray(1) : whole;
    endedOnCr = chunk.at(-1) === CR;
    const end = Math.max(chunk.lastIndexOf(LF), chunk.lastIndexOf(CR)) + 1;
    if (end > 0) yield takeLines(chunk.subarray(0, end)).slice(0, -1);
    pendingBytes += chunk.length - end;
    if (pendingBytes <= MAX_LINE_BYTES) pending.push(chunk.subarray(end));
  }
  if (pendingBytes > 0) yield takeLines(Buffer.alloc(0));
}

function decodeLines(bytes: Buffer): (string | BadLine)[] {
  if (isUtf8(bytes)) return bytes.toString().split(LINE_BREAK);
  // Latin-1 maps bytes to characters one to one, so it finds the lines without harming them.
  return bytes
    .toString("latin1")
    .split(LINE_BREAK)
    .map((line) => decodeLine(Buffer.from(line, "latin1")));
}

function decodeLine(bytes: Buffer): string | BadLine {
  const text = bytes.toString();
  if (isUtf8(bytes)) return text;
  return {
    column: text.indexOf("\ufffd") + 1,
    message: "This line is not valid UTF-8. Save the file as UTF-8.",
  };
}

async function* toUtf8(chunks: Chunks): AsyncGenerator<Buffer> {
  let head = Buffer.alloc(0);
  let convert: ((bytes: Buffer) => Buffer) | undefined;
  for await (const chunk of chunks) {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    if (convert) {
      yield convert(bytes);
      continue;
    }
    head = Buffer.concat([head, bytes]);
    if (head.length < 3) continue;
    convert = converterFor(head);
    const marked = head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf;
    yield convert(marked ? head.subarray(3) : head);
  }
  if (!convert) yield converterFor(head)(head);
}

function converterFor(head: Buffer): (bytes: Buffer) => Buffer {
  const littleEndian = head[0] === 0xff && head[1] === 0xfe;
  const bigEndian = head[0] === 0xfe && head[1] === 0xff;
  if (!littleEndian && !bigEndian) return (bytes) => bytes;
  const decoder = new TextDecoder(littleEndian ? "utf-16le" : "utf-16be");
  return (bytes) => Buffer.from(decoder.decode(bytes, { stream: true }));
}

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export type Encoding = "UTF-8" | "UTF-16LE" | "UTF-16BE" | "Windows-1252";

const HEAD_BYTES = 1024;
const NEVER_UTF8 = Buffer.from([0xff]);
const LONE_SURROGATE = /\p{Surrogate}/u;
// Some releases of Node 20 decode Windows-1252 as Latin-1, which lacks these.
const WINDOWS_1252_FROM_0X80 = "€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ";

const EXPORT_IT = "Export its rows as CSV or JSONL.";
const SIGNATURES: [hex: string, refusal: string][] = [
  ["504b0304", `This is an Excel workbook or a ZIP archive, not text. ${EXPORT_IT}`],
  ["d0cf11e0", `This is an Excel workbook, not text. ${EXPORT_IT}`],
  ["5041523115", `This is a Parquet file, not text. ${EXPORT_IT}`],
  ["1f8b", "This file is compressed with gzip. Unpack it first."],
  ["fffe0000", "This file is in UTF-32. Save it as UTF-8."],
  ["0000feff", "This file is in UTF-32. Save it as UTF-8."],
];

/** The same first bytes, however the chunks are cut. */
export async function headOf(chunks: Chunks): Promise<Buffer> {
  let head = Buffer.alloc(0);
  for await (const chunk of chunks) {
    head = Buffer.concat([head, chunk.subarray(0, HEAD_BYTES - head.length)]);
    if (head.length === HEAD_BYTES) break;
  }
  return head;
}

/** Why a file that starts like this cannot be read as text. */
export function refusalOf(head: Buffer): string | undefined {
  const start = head.toString("hex", 0, 8);
  return SIGNATURES.find(([hex]) => start.startsWith(hex))?.[1];
}

/** The encoding that a byte-order mark names, or that zeros at every other byte give away. */
export function evidentEncoding(head: Buffer): Encoding | undefined {
  const start = head.toString("hex", 0, 4);
  if (start.startsWith("efbbbf")) return "UTF-8";
  if (/^(fffe|(?!00)..00(?!00)..00)/.test(start)) return "UTF-16LE";
  if (/^(feff|00(?!00)..00(?!00)..)/.test(start)) return "UTF-16BE";

  const zerosAt = (parity: number): number =>
    head.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  const enough = Math.max(2, head.length / 64);
  if (odd >= enough && odd > 4 * even) return "UTF-16LE";
  if (even >= enough && even > 4 * odd) return "UTF-16BE";
  return undefined;
}

/** What is invalid in the file's encoding comes out as invalid UTF-8, to be found at its place. */
export async function* toUtf8(chunks: Chunks, encoding: Encoding): AsyncGenerator<Buffer> {
  let carried = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    if (encoding === "UTF-8") yield bytes;
    else if (encoding === "Windows-1252") yield fromWindows1252(bytes);
    else {
      const joined = Buffer.concat([carried, bytes]);
      const end = endOfWholeCharacters(joined, encoding);
      carried = joined.subarray(end);
      yield fromUtf16(joined.subarray(0, end), encoding);
    }
  }
  if (carried.length > 0) yield NEVER_UTF8;
}

function fromWindows1252(bytes: Buffer): Buffer {
  const text = bytes
    .toString("latin1")
    .replace(/[\x80-\x9f]/g, (byte) => WINDOWS_1252_FROM_0X80.charAt(byte.charCodeAt(0) - 0x80));
  return Buffer.from(text);
}

function endOfWholeCharacters(bytes: Buffer, encoding: Encoding): number {
  const end = bytes.length - (bytes.length % 2);
  const highByte = bytes[encoding === "UTF-16LE" ? end - 1 : end - 2] ?? 0;
  const startsPair = highByte >= 0xd8 && highByte <= 0xdb;
  return startsPair ? end - 2 : end;
}

function fromUtf16(bytes: Buffer, encoding: Encoding): Buffer {
  const text = (encoding === "UTF-16BE" ? bytes.swap16() : bytes).toString("utf16le");
  const parts = text.split(LONE_SURROGATE).flatMap((part) => [NEVER_UTF8, Buffer.from(part)]);
  return Buffer.concat(parts.slice(1));
}

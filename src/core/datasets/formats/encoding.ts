import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";

export type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

const HEAD_BYTES = 1024;
const NEVER_UTF8 = Buffer.from([0xff]);
const LONE_SURROGATE = /\p{Surrogate}/u;
// Not Node's own decoder, which in some releases reads this as Latin-1.
const WINDOWS_1252 = new TextDecoder("windows-1252");

const EXPORT_IT = "Export its rows as CSV or JSONL";
/** Holds an `.xls`, or an `.xlsx` with a password. */
const OFFICE_CONTAINER = "d0cf11e0";
const SIGNATURES: [hex: string, refusal: string][] = [
  [
    "504b0304",
    `This is an Excel workbook or a ZIP archive, not text. ${EXPORT_IT}, or save it as .xlsx.`,
  ],
  [
    OFFICE_CONTAINER,
    `This is an old .xls workbook, or one with a password. ${EXPORT_IT}, or save it as .xlsx with no password.`,
  ],
  ["5041523115", "This is a Parquet file, not text. End its name in .parquet."],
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

export function isOfficeContainer(head: Buffer): boolean {
  return head.toString("hex", 0, 4) === OFFICE_CONTAINER;
}

export function evidentEncoding(head: Buffer): Encoding | undefined {
  return getBOMEncoding(head) ?? unmarkedUtf16(head);
}

/** Zeros at every other byte give it away. */
function unmarkedUtf16(head: Buffer): Encoding | undefined {
  const start = head.toString("hex", 0, 4);
  if (/^(?!00)..00(?!00)..00/.test(start)) return "utf-16le";
  if (/^00(?!00)..00(?!00)../.test(start)) return "utf-16be";

  const zerosAt = (parity: number): number =>
    head.filter((byte, at) => byte === 0 && at % 2 === parity).length;
  const [even, odd] = [zerosAt(0), zerosAt(1)];
  const enough = Math.max(2, head.length / 64);
  if (odd >= enough && odd > 4 * even) return "utf-16le";
  if (even >= enough && even > 4 * odd) return "utf-16be";
  return undefined;
}

/** What is invalid in the file's encoding comes out as invalid UTF-8, to be found at its place. */
export async function* toUtf8(chunks: Chunks, encoding: Encoding): AsyncGenerator<Buffer> {
  let carried = Buffer.alloc(0);
  for await (const chunk of chunks) {
    const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    if (encoding === "utf-8") yield bytes;
    else if (encoding === "windows-1252") yield Buffer.from(WINDOWS_1252.decode(bytes));
    else {
      const joined = Buffer.concat([carried, bytes]);
      const end = endOfWholeCharacters(joined, encoding);
      carried = joined.subarray(end);
      yield fromUtf16(joined.subarray(0, end), encoding);
    }
  }
  if (carried.length > 0) yield NEVER_UTF8;
}

function endOfWholeCharacters(bytes: Buffer, encoding: Encoding): number {
  const end = bytes.length - (bytes.length % 2);
  const highByte = bytes[encoding === "utf-16le" ? end - 1 : end - 2] ?? 0;
  const startsPair = highByte >= 0xd8 && highByte <= 0xdb;
  return startsPair ? end - 2 : end;
}

/** A `TextDecoder` would turn half a character into U+FFFD, which a sound file may hold too. */
function fromUtf16(bytes: Buffer, encoding: Encoding): Buffer {
  const text = (encoding === "utf-16be" ? bytes.swap16() : bytes).toString("utf16le");
  const parts = text.split(LONE_SURROGATE).flatMap((part) => [NEVER_UTF8, Buffer.from(part)]);
  return Buffer.concat(parts.slice(1));
}

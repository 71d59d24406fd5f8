// What a large journal comes to in a list, so that opening its run need not parse it.

import { createHash, hash } from "node:crypto";
import { mkdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { version } from "../../package.json";
import { replaceFile, temporaryFor } from "./files";
import { journalPath } from "./journal-paths";
import { compress, decompress } from "./packed-format";

/** The store's `.gitignore` covers names that begin so. */
export const SUMMARIES_FOLDER = "index-briefs-v1";

/** Each line is compressed, and follows its length. A file of format 1 is made again. */
const FORMAT = 2;
const LENGTH_BYTES = 4;
const CHECKSUM_BYTES = 32;

export function summariesPath(store: string, runId: string): string {
  return join(store, SUMMARIES_FOLDER, `${runId}.briefs`);
}

/** Names the journal as it is now, and the release, as another may make other summaries of it. */
export async function journalStamp(store: string, runId: string): Promise<string | undefined> {
  const stats = await stat(journalPath(store, { runId })).catch(() => undefined);
  return stats && JSON.stringify([FORMAT, version, stats.size, stats.mtimeMs]);
}

/** The lines after the stamp. Undefined if the file is missing, damaged or has another stamp. */
export async function readSummariesFile(
  path: string,
  stamp: string,
): Promise<Iterable<string> | undefined> {
  const bytes = await readFile(path).catch(() => undefined);
  const start = Buffer.byteLength(stamp) + 1;
  if (bytes?.toString("utf8", 0, start) !== `${stamp}\n`) return undefined;
  const content = bytes.subarray(0, -CHECKSUM_BYTES);
  const isWhole = hash("sha256", content, "buffer").equals(bytes.subarray(-CHECKSUM_BYTES));
  return isWhole ? textsIn(content.subarray(start)) : undefined;
}

function* textsIn(bytes: Buffer): Generator<string> {
  for (let at = 0; at < bytes.length;) {
    const start = at + LENGTH_BYTES;
    at = start + bytes.readUInt32LE(at);
    yield decompress(bytes.subarray(start, at)).toString();
  }
}

export async function writeSummariesFile(
  path: string,
  stamp: string,
  lines: Iterable<string>,
): Promise<void> {
  const temporary = temporaryFor(path);
  try {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(temporary, sealed(stamp, lines));
    await replaceFile(temporary, path);
  } catch {
    // A run in a store that is read-only or full still opens, only more slowly.
    await rm(temporary, { force: true }).catch(() => undefined);
  }
}

function* sealed(stamp: string, lines: Iterable<string>): Generator<Buffer> {
  const checksum = createHash("sha256");
  const first = Buffer.from(`${stamp}\n`);
  checksum.update(first);
  yield first;
  for (const line of lines) {
    const bytes = Buffer.concat([Buffer.alloc(LENGTH_BYTES), compress(Buffer.from(line))]);
    bytes.writeUInt32LE(bytes.length - LENGTH_BYTES);
    checksum.update(bytes);
    yield bytes;
  }
  yield checksum.digest();
}

import { hash } from "node:crypto";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { temporaryFor } from "./files";

export const INDEX_NAME = "index-v1.sqlite";

/** SQLite would not notice a changed number. It ignores these bytes after its last page. */
const CHECKSUM_BYTES = 32;

/** Undefined if it is missing or damaged, as it can be rebuilt. */
export function readIndexFile(store: string): Buffer | undefined {
  try {
    const bytes = readFileSync(join(store, INDEX_NAME));
    const database = bytes.subarray(0, -CHECKSUM_BYTES);
    return checksumOf(database).equals(bytes.subarray(-CHECKSUM_BYTES)) ? database : undefined;
  } catch {
    return undefined;
  }
}

/** Of several writers the last wins, and the next reader catches up with what that one missed. */
export function writeIndexFile(store: string, database: Uint8Array): void {
  const temporary = temporaryFor(join(store, INDEX_NAME));
  try {
    try {
      writeFileSync(temporary, Buffer.concat([database, checksumOf(database)]));
      renameSync(temporary, join(store, INDEX_NAME));
    } finally {
      rmSync(temporary, { force: true });
    }
  } catch {
    // A store that is read-only or full can still be listed, only more slowly.
  }
}

function checksumOf(bytes: Uint8Array): Buffer {
  return hash("sha256", bytes, "buffer");
}

import { messageOf } from "../../errors";
import { excerpt } from "../../text";
import type { DatasetSource } from "../row";
import { MAX_DOCUMENT_SIZE } from "./limits";
import { inBatches } from "./line-reader";
import { badRecord, type Notify, type RawRecord, Unreadable } from "./record";
import { tooLarge } from "./whole-file";

/**
 * Reads a workbook or a Parquet file. No record is given before all are read, since one error
 * must not stand for all the rows after a damaged place.
 */
export async function* readBinary(
  source: DatasetSource,
  notify: Notify,
): AsyncGenerator<RawRecord[]> {
  const bytes = await bytesOf(source);
  const isParquet = /\.parquet$/i.test(source.name);
  const { readFile } = await (isParquet ? import("./parquet") : import("./workbook"));
  let records: RawRecord[];
  try {
    if (!bytes) throw tooLarge();
    records = await readFile(bytes, notify, source.sheet);
  } catch (error) {
    const kind = isParquet ? "a Parquet file" : "an Excel workbook";
    const cause = excerpt(messageOf(error), 120);
    const message = `This file is damaged, or is not ${kind} (${cause}). Save or download it again.`;
    records = [
      badRecord(error instanceof Unreadable ? error.fault : { line: 1, column: 1, message }),
    ];
  }
  yield* inBatches(records);
}

/** Undefined for a file beyond the limit. */
async function bytesOf(source: DatasetSource): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of source.open()) {
    size += chunk.length;
    if (size > MAX_DOCUMENT_SIZE) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

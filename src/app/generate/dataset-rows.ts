// Reads the dataset that rows are added to.
import { isUtf8 } from "node:buffer";
import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import type { SourceKeys } from "../../core/datasets/mapping";
import type { DatasetEntry } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import { entriesOf } from "../datasets/inspect-dataset";
import { readFailure, textSource } from "../datasets/sources";
import type { ReadText } from "../plan/read-text";

/** With its byte-order mark, so that the text has the file's very bytes. */
export async function readDatasetText(path: string, readText?: ReadText): Promise<string> {
  const bytes = await readFile(path).catch((error: unknown) => {
    throw readFailure(path, error);
  });
  if (!isUtf8(bytes) || bytes.includes(0))
    throw new UserError(`${basename(path)} is not UTF-8. Save it as UTF-8, and then add rows.`);
  return (await readText?.(path)) ?? bytes.toString();
}

export async function rowsIn(
  path: string,
  text: string,
  keys: SourceKeys,
): Promise<DatasetEntry[]> {
  const entries: DatasetEntry[] = [];
  if (text.trim() === "") return entries;
  for await (const entry of entriesOf({ ...textSource(basename(path), text, path), ...keys }))
    entries.push(entry);
  return entries;
}

// A store's runs, with the names that their files have now. Journals keep the names of their day.
import { headerNow } from "../core/runs/renames";
import type { RunHeader } from "../core/runs/run";
import { isRunId, journalPath, listRunIds } from "./journal-paths";
import { peekHeader, readHeader } from "./journal-reader";
import { readRenames } from "./renames-file";

/** Undefined if there is no such run. Throws for one of a later format. */
export async function storedHeader(store: string, runId: string): Promise<RunHeader | undefined> {
  const header = isRunId(runId) ? await readHeader(journalPath(store, { runId })) : undefined;
  return header && headerNow({ ...header, runId }, readRenames(store));
}

/** By default all, newest first. It passes over those that are gone, damaged or of a later format. */
export function* storedHeaders(
  store: string,
  runIds: Iterable<string> = listRunIds(store).reverse(),
): Generator<RunHeader> {
  const renames = readRenames(store);
  for (const runId of runIds) {
    const header = isRunId(runId) ? peekHeader(journalPath(store, { runId })) : undefined;
    if (header) yield headerNow({ ...header, runId }, renames);
  }
}

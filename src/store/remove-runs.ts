// A packed journal may refer to the lines of earlier ones. A deleted journal is therefore set
// aside, where readers still find it, until those that need it have been packed again.

import { renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../core/errors";
import { sum } from "../core/stats/describe";
import { namesIn, readIfThere } from "./files";
import { withJournal } from "./journal-file";
import { packJournal } from "./journal-packer";
import { deletedPath, isRunId, journalPath, listRunIds } from "./journal-paths";
import { ENTRY_BYTES } from "./packed-format";
import { bytesIn, rejudgeBytes, remove, removeFailure } from "./store-space";
import { summariesPath } from "./summaries-file";

/** A packer writes to its temporary file all the time. */
const ABANDONED_AFTER_MS = 10 * 60_000;

/** With their re-judges. Gives how many bytes the journals have shrunk by. */
export async function removeRuns(store: string, runIds: string[]): Promise<number> {
  let freed = 0;
  for (const runId of runIds) {
    freed += rejudgeBytes(store, runId);
    // The re-judges go first, so that a failure leaves nothing that no run leads to.
    remove(join(store, "rejudges", runId));
    remove(summariesPath(store, runId));
    freed += setAside(journalPath(store, { runId }));
  }
  return Math.max(0, freed + (await finishRemovals(store)));
}

/** No journal comes to refer to a plain one, so that goes at once. Gives the bytes freed. */
function setAside(path: string): number {
  const bytes = bytesIn(path);
  try {
    if (withJournal(path, ({ isPacked }) => isPacked)) {
      renameSync(path, deletedPath(path));
      return 0;
    }
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw removeFailure(path, error);
  }
  remove(path);
  return bytes;
}

/** Also those that another process left half done. Gives the bytes freed. */
export async function finishRemovals(store: string): Promise<number> {
  const deleted = namesIn(join(store, "runs")).flatMap((name) => {
    const [runId = ""] = name.split(".");
    return isRunId(runId) && name === deletedPath(`${runId}.jsonl`) ? [runId] : [];
  });
  let freed = 0;
  // Oldest first, so that one run takes the lines over and the others refer to it.
  for (const runId of needing(store, deleted)) {
    const path = journalPath(store, { runId });
    freed += bytesIn(path);
    await packJournal(store, { runId });
    freed -= bytesIn(path);
  }
  // In this order, as a packer's temporary file becomes its journal.
  if (isAnyBeingPacked(store) || needing(store, deleted).length > 0) return freed;
  for (const runId of deleted) {
    const path = deletedPath(journalPath(store, { runId }));
    freed += bytesIn(path);
    remove(path);
  }
  return freed;
}

function sourcesOf(store: string, runId: string): Map<string, number> {
  const sources = readIfThere(
    journalPath(store, { runId }),
    (path) => withJournal(path, (journal) => journal.sources),
    "Make it readable.",
  );
  return sources ?? new Map<string, number>();
}

/** The runs that refer to any of these, oldest first. */
function needing(store: string, runIds: string[]): string[] {
  const later = listRunIds(store).filter((runId) => runIds.some((other) => other < runId));
  return later.filter((runId) => {
    const sources = sourcesOf(store, runId);
    return runIds.some((other) => sources.has(other));
  });
}

/** It clears away what a killed packer left. */
function isAnyBeingPacked(store: string): boolean {
  let isAny = false;
  for (const name of namesIn(join(store, "runs"))) {
    const [, runId = ""] = /^(.+)\.jsonl\.\w+\.tmp$/.exec(name) ?? [];
    if (!isRunId(runId)) continue;
    const path = join(store, "runs", name);
    const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - writtenAt < ABANDONED_AFTER_MS) isAny = true;
    else remove(path);
  }
  return isAny;
}

/** About how many bytes of these runs the others would take over, were they deleted. */
export function bytesTakenOver(store: string, leaving: string[]): number {
  const kept = needing(store, leaving).filter((runId) => !leaving.includes(runId));
  const needs = kept.map((runId) => sourcesOf(store, runId));
  return sum(
    leaving.map((runId) => {
      const needed = Math.max(0, ...needs.map((sources) => sources.get(runId) ?? 0));
      if (needed === 0) return 0;
      const path = journalPath(store, { runId });
      const blocks = withJournal(path, (journal) => journal.blocks) ?? [];
      const held = sum(blocks.map(({ tableBytes }) => tableBytes / ENTRY_BYTES));
      const bytes = sum(blocks.map(({ tableBytes, dataBytes }) => tableBytes + dataBytes));
      return Math.round(bytes * Math.min(1, needed / held));
    }),
  );
}

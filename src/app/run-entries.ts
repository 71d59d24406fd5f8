import { factsOf, fitsFilter, type RunEntry, type RunFilter, totalsOf } from "../core/runs/history";
import type { RunHeader } from "../core/runs/run";
import { mayGrow } from "../store/journal-liveness";
import { journalPath, listRunIds } from "../store/journal-paths";
import { readHeader, readJournal } from "../store/journal-reader";
import { readMarks } from "../store/run-marks";
import { bytesIn, rejudgeBytes } from "../store/store-space";
import { openRun } from "./stored-runs";
import type { Workspace } from "./workspace";

/** Newest first. */
export async function listEntries(workspace: Workspace, filter: RunFilter): Promise<RunEntry[]> {
  const { store } = workspace;
  const { names, pinned } = readMarks(store);
  const entries: RunEntry[] = [];
  for (const runId of listRunIds(store).reverse()) {
    const path = journalPath(store, { runId });
    const header = await readHeader(path);
    if (!header || !fitsFilter(factsOf(header), filter)) continue;
    const overview = (await openRun(workspace, runId))?.overview();
    if (!overview) continue;
    const { state, summary, durationMs } = overview;
    entries.push({
      ...factsOf(header),
      name: names.get(runId),
      pinned: pinned.has(runId),
      state: state === "unfinished" && mayGrow(path, header.writer) ? "running" : state,
      ...totalsOf(summary),
      durationMs,
      latencyMs: null,
      bytes: bytesIn(path) + rejudgeBytes(store, runId),
    });
  }
  return entries;
}

export async function isBeingRejudged(store: string, parent: string): Promise<boolean> {
  for (const runId of listRunIds(store, parent)) {
    const path = journalPath(store, { runId, parent });
    let open: RunHeader | undefined;
    for await (const [line] of readJournal(path)) {
      if (line.type === "run") open = line;
      if (line.type === "end") open = undefined;
    }
    if (open && mayGrow(path, open.writer)) return true;
  }
  return false;
}

import { codeOf } from "../../core/errors";
import { factsOf, fitsFilter, type RunEntry, type RunFilter } from "../../core/runs/history";
import { summariseRow } from "../../core/runs/row-summary";
import type { RunHeader } from "../../core/runs/run";
import { spendingOf } from "../../core/runs/spending";
import { emptyTally, figuresOf, retally, tallyCalls, tallyVerdict } from "../../core/runs/tally";
import { inTimeSlices } from "../../engine/time-slices";
import { mayGrow } from "../../store/journal-liveness";
import { journalPath, listRunIds } from "../../store/journal-paths";
import { peekHeader, readJournal } from "../../store/journal-reader";
import { type IndexedRun, RunIndex } from "../../store/run-index";
import { readMarks } from "../../store/run-marks";
import { bytesIn, rejudgeBytes } from "../../store/store-space";
import type { Workspace } from "../workspace/workspace";
import { openLocalRun } from "./stored-runs";

/** Newest first. Of a journal that is indexed, it reads the first line and whatever is new. */
export async function listEntries(workspace: Workspace, filter: RunFilter): Promise<RunEntry[]> {
  const { store } = workspace;
  const runIds = listRunIds(store).reverse();
  if (runIds.length === 0) return [];
  const index = await RunIndex.open(store);
  const entries: RunEntry[] = [];
  try {
    index.keepOnly(runIds);
    for await (const runId of inTimeSlices(runIds)) {
      const path = journalPath(store, { runId });
      const stored = peekHeader(path);
      const header = stored && { ...stored, runId };
      if (!header || !fitsFilter(factsOf(header), filter)) continue;
      // Asked before reading, or a run that ends in between would seem to have died.
      const alive = !index.get(runId)?.end && mayGrow(path, header.writer);
      const run = await catchUp(workspace, index, header).catch(unlessDeleted);
      if (run) entries.push(entryOf(header, run, alive));
    }
  } finally {
    index.close();
  }
  const { names, pinned } = readMarks(store);
  return entries.map((run) => ({
    ...run,
    name: names.get(run.runId),
    pinned: pinned.has(run.runId),
  }));
}

function entryOf(header: RunHeader, run: IndexedRun, alive: boolean): RunEntry {
  return {
    ...factsOf(header),
    pinned: false,
    state: run.end?.state ?? (alive ? "running" : "unfinished"),
    ...figuresOf(run, header),
    bytes: run.journalOffset + run.rejudgeBytes,
  };
}

async function catchUp(
  workspace: Workspace,
  index: RunIndex,
  header: RunHeader,
): Promise<IndexedRun> {
  const { runId } = header;
  const path = journalPath(workspace.store, { runId });
  const size = bytesIn(path);
  const indexed = index.get(runId);
  // A journal only grows. One that is shorter has been replaced.
  const known = indexed && indexed.journalOffset <= size ? indexed : undefined;
  const before = known ?? { ...emptyTally(), journalOffset: 0, rejudgeBytes: 0 };
  const run = { ...before, rejudgeBytes: rejudgeBytes(workspace.store, runId) };
  if (run.journalOffset < size) await tallyNewLines(run, path, header);
  if (run.journalOffset === before.journalOffset && run.rejudgeBytes === before.rejudgeBytes) {
    return run;
  }

  const view =
    (run.rejudgeBytes > 0 || before.rejudgeBytes > 0) && (await openLocalRun(workspace, runId));
  if (view) {
    retally(run, await view.list({ sort: "line", filter: "all", search: "" }), header);
    run.spending = spendingOf(view.overview().summary);
  }
  index.put(runId, run);
  return run;
}

async function tallyNewLines(run: IndexedRun, path: string, header: RunHeader): Promise<void> {
  for await (const [line, [offset, length]] of readJournal(path, run.journalOffset)) {
    if (line.type === "row") {
      tallyVerdict(run, summariseRow(line), header);
      tallyCalls(run, line);
    }
    if (line.type === "end") run.end = { state: line.state, durationMs: line.durationMs };
    run.journalOffset = offset + length + 1;
  }
}

function unlessDeleted(error: unknown): undefined {
  if (codeOf(error) !== "ENOENT") throw error;
  return undefined;
}

import { codeOf } from "../../core/errors";
import { factsOf, fitsFilter, type RunEntry, type RunFilter } from "../../core/runs/history";
import { type HistoryLine, isSameLine, lineOf } from "../../core/runs/line";
import { summariseRow } from "../../core/runs/row-summary";
import type { RunHeader } from "../../core/runs/run";
import { spendingOf } from "../../core/runs/spending";
import { emptyTally, figuresOf, retally, tallyCalls, tallyVerdict } from "../../core/runs/tally";
import { inTimeSlices } from "../../engine/time-slices";
import { withJournal } from "../../store/journal-file";
import { mayGrow } from "../../store/journal-liveness";
import { journalPath, listRunIds } from "../../store/journal-paths";
import { readJournal } from "../../store/journal-reader";
import { type IndexedRun, RunIndex } from "../../store/run-index";
import { readMarks } from "../../store/run-marks";
import { bytesIn, rejudgeBytes } from "../../store/store-space";
import { storedHeaders } from "../../store/stored-headers";
import type { Workspace } from "../workspace/workspace";
import { pinnedRuns } from "./pins";
import { openLocalRun } from "./stored-runs";

export interface ListedRun {
  entry: RunEntry;
  line: HistoryLine;
  /** It is a save that was cancelled, and a later run of its line has taken its place. */
  superseded: boolean;
}

/** Newest first. Of a journal that is indexed, it reads the first line and whatever is new. */
export async function listRuns(workspace: Workspace, filter: RunFilter): Promise<ListedRun[]> {
  const { store } = workspace;
  const runIds = listRunIds(store).reverse();
  if (runIds.length === 0) return [];
  const { names } = readMarks(store);
  const pinned = new Set(pinnedRuns(store).map(({ runId }) => runId));
  const index = await RunIndex.open(store);
  const listed: ListedRun[] = [];
  const later: HistoryLine[] = [];
  try {
    index.keepOnly(runIds);
    for await (const header of inTimeSlices(storedHeaders(store, runIds))) {
      const { runId } = header;
      const line = lineOf(header);
      const mayBeSuperseded =
        header.orderSeed !== undefined && later.some((other) => isSameLine(other, line));
      if (!header.selection && !mayBeSuperseded) later.push(line);
      if (!fitsFilter(header, filter)) continue;
      // Asked before reading, or a run that ends in between would seem to have died.
      const alive = !index.get(runId)?.end && mayGrow(journalPath(store, { runId }), header.writer);
      const run = await catchUp(workspace, index, header).catch(unlessDeleted);
      if (!run) continue;
      const bytes = bytesIn(journalPath(store, { runId })) + run.rejudgeBytes;
      const name = names.get(runId);
      const entry = { ...entryOf(header, run, alive, bytes), name, pinned: pinned.has(runId) };
      const superseded = mayBeSuperseded && entry.state === "cancelled" && name === undefined;
      listed.push({ entry, line, superseded });
    }
  } finally {
    index.close();
  }
  return listed;
}

function entryOf(header: RunHeader, run: IndexedRun, alive: boolean, bytes: number): RunEntry {
  return {
    ...factsOf(header),
    pinned: false,
    state: run.end?.state ?? (alive ? "running" : "unfinished"),
    ...figuresOf(run, header),
    bytes,
  };
}

async function catchUp(
  workspace: Workspace,
  index: RunIndex,
  header: RunHeader,
): Promise<IndexedRun> {
  const { runId } = header;
  const path = journalPath(workspace.store, { runId });
  const size = withJournal(path, (journal) => journal.size) ?? 0;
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

import type { BaseKind } from "../../core/compare/standing";
import type { RunHeader } from "../../core/runs/run";
import { isRepeatable } from "../../core/targets/variant";
import { journalPath, listRunIds } from "../../store/journal-paths";
import { readHeaderIfKnown } from "../../store/journal-reader";
import { readMarks } from "../../store/run-marks";
import { openLocalRun } from "../history/stored-runs";
import type { RunView } from "../run/run-view";
import { teamOf } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";

export interface Base {
  view: RunView;
  kind: BaseKind;
}

/**
 * What a run is compared with: the pinned run, else the last complete run of a different version.
 * If that was judged in another way, a run of its version that was judged alike stands in for it.
 */
export async function chooseBase(workspace: Workspace, run: RunHeader): Promise<Base | undefined> {
  await teamOf(workspace)?.pull();
  const pinned = await pinnedRun(workspace, run);
  const chosen = pinned ?? (await lastRun(workspace, run));
  if (!chosen) return undefined;
  const kind = pinned ? "pinned" : (chosen.header.promptFrom ?? "last");
  if (chosen.header.fingerprint === run.fingerprint) return { view: chosen, kind };

  for await (const other of othersInLine(workspace, run)) {
    if (other.fingerprint !== run.fingerprint || !isSameVersion(other, chosen.header)) continue;
    const view = await openIfWhole(workspace, other);
    if (view) return { view, kind };
  }
  return { view: chosen, kind };
}

/** The newest run that judged this very version in this very way, and ended as it meant to. */
export async function earlierRunOf(
  workspace: Workspace,
  run: RunHeader,
): Promise<RunView | undefined> {
  let partial: RunView | undefined;
  for await (const other of othersInLine(workspace, run)) {
    if (other.selection || other.fingerprint !== run.fingerprint) continue;
    if (!isSameVersion(other, run)) continue;
    const view = await openLocalRun(workspace, other.runId);
    const state = view?.overview().state;
    if (state === "complete") return view;
    if (state === "partial") partial ??= view;
  }
  return partial;
}

async function pinnedRun(workspace: Workspace, run: RunHeader): Promise<RunView | undefined> {
  for await (const { runId } of othersInLine(workspace, run, readMarks(workspace.store).pinned)) {
    return openLocalRun(workspace, runId);
  }
  return undefined;
}

async function lastRun(workspace: Workspace, run: RunHeader): Promise<RunView | undefined> {
  const earlier = listRunIds(workspace.store).filter((runId) => runId < run.runId);
  // After an undo, the only complete run may be the one from before the edit.
  const beforeEdit: RunHeader[] = [];
  let edited = false;
  for await (const other of othersInLine(workspace, run, earlier.reverse())) {
    if (isSameVersion(other, run) && isRepeatable(run.subject)) {
      if (edited && other.fingerprint === run.fingerprint) beforeEdit.push(other);
      continue;
    }
    edited = true;
    const view = await openIfWhole(workspace, other);
    if (view) return view;
  }
  for (const other of beforeEdit) {
    const view = await openIfWhole(workspace, other);
    if (view) return view;
  }
  return undefined;
}

async function* othersInLine(
  { store }: Workspace,
  run: RunHeader,
  runIds: Iterable<string> = listRunIds(store).reverse(),
): AsyncGenerator<RunHeader> {
  for (const runId of runIds) {
    const other =
      runId === run.runId ? undefined : await readHeaderIfKnown(journalPath(store, { runId }));
    if (other?.dataset === run.dataset && other.subject?.variant === run.subject?.variant) {
      yield { ...other, runId };
    }
  }
}

async function openIfWhole(workspace: Workspace, run: RunHeader): Promise<RunView | undefined> {
  const view = run.selection ? undefined : await openLocalRun(workspace, run.runId);
  return view?.overview().state === "complete" ? view : undefined;
}

function isSameVersion(one: RunHeader, other: RunHeader): boolean {
  return (
    one.subject?.fingerprint === other.subject?.fingerprint &&
    one.requestsFingerprint === other.requestsFingerprint &&
    one.datasetFingerprint === other.datasetFingerprint
  );
}

import type { BaseKind } from "../../core/compare/standing";
import { isSameLine } from "../../core/runs/line";
import type { RunHeader } from "../../core/runs/run";
import { hasFailed, isWholeRun } from "../../core/runs/whole-run";
import { isRepeatable } from "../../core/targets/variant";
import { inTimeSlices } from "../../engine/time-slices";
import { listRunIds } from "../../store/journal-paths";
import { storedHeaders } from "../../store/stored-headers";
import { pinnedRuns } from "../history/pins";
import { openLocalRun } from "../history/stored-runs";
import type { RunView } from "../run/run-view";
import { teamOf } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";

export interface Base {
  view: RunView;
  kind: BaseKind;
}

/**
 * What a run is compared with: the pinned run, else the last whole run of a different version.
 * If that was judged in another way, a run of its version that was judged alike stands in for it.
 */
export async function chooseBase(
  workspace: Workspace,
  header: RunHeader,
): Promise<Base | undefined> {
  await teamOf(workspace)?.pull();
  // Its files may have been renamed since it was opened.
  const [run = header] = storedHeaders(workspace.store, [header.runId]);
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

/** The line's last whole run before this one that had other criteria, settings or another judge. */
export async function lastJudgedOtherwise(
  workspace: Workspace,
  run: RunHeader,
): Promise<RunView | undefined> {
  for await (const other of othersInLine(workspace, run, idsBefore(workspace, run))) {
    const view = other.fingerprint !== run.fingerprint && (await openIfWhole(workspace, other));
    if (view) return view;
  }
  return undefined;
}

/**
 * The run that judged this very version in this very way, and ended as it meant to. The newest
 * complete one comes first, then a partial one, and last one that failed.
 */
export async function earlierRunOf(
  workspace: Workspace,
  run: RunHeader,
): Promise<RunView | undefined> {
  let partial: RunView | undefined;
  let failed: RunView | undefined;
  for await (const other of othersInLine(workspace, run)) {
    if (other.selection || !isRepeatOf(other, run)) continue;
    const view = await openLocalRun(workspace, other.runId);
    if (!view) continue;
    const { state, summary } = view.overview();
    if (state !== "complete" && state !== "partial") continue;
    if (hasFailed(summary)) failed ??= view;
    else if (state === "complete") return view;
    else partial ??= view;
  }
  return partial ?? failed;
}

/** Whether the line's last run was of this very version, so that nothing has been undone. */
export async function repeatsLastRun(workspace: Workspace, run: RunHeader): Promise<boolean> {
  for await (const other of othersInLine(workspace, run)) {
    if (!other.selection) return isRepeatOf(other, run);
  }
  return false;
}

async function pinnedRun(workspace: Workspace, run: RunHeader): Promise<RunView | undefined> {
  const pinned = pinnedRuns(workspace.store).find((other) => isSameLine(other, run));
  if (!pinned || pinned.runId === run.runId) return undefined;
  const view = await openLocalRun(workspace, pinned.runId);
  return view && !hasFailed(view.overview().summary) ? view : undefined;
}

async function lastRun(workspace: Workspace, run: RunHeader): Promise<RunView | undefined> {
  // After an undo, the only complete run may be the one from before the edit.
  const beforeEdit: RunHeader[] = [];
  let edited = false;
  for await (const other of othersInLine(workspace, run, idsBefore(workspace, run))) {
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

/** Newest first. */
function idsBefore({ store }: Workspace, run: RunHeader): string[] {
  return listRunIds(store)
    .filter((runId) => runId < run.runId)
    .reverse();
}

async function* othersInLine(
  { store }: Workspace,
  run: RunHeader,
  runIds?: string[],
): AsyncGenerator<RunHeader> {
  for await (const other of inTimeSlices(storedHeaders(store, runIds))) {
    if (other.runId !== run.runId && isSameLine(other, run)) yield other;
  }
}

async function openIfWhole(workspace: Workspace, run: RunHeader): Promise<RunView | undefined> {
  const view = run.selection ? undefined : await openLocalRun(workspace, run.runId);
  return view && isWholeRun(view.overview()) ? view : undefined;
}

function isRepeatOf(one: RunHeader, other: RunHeader): boolean {
  return one.fingerprint === other.fingerprint && isSameVersion(one, other);
}

function isSameVersion(one: RunHeader, other: RunHeader): boolean {
  return (
    one.subject?.fingerprint === other.subject?.fingerprint &&
    one.requestsFingerprint === other.requestsFingerprint &&
    one.datasetFingerprint === other.datasetFingerprint
  );
}

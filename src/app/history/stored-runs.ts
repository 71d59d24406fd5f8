import { isSameLine } from "../../core/runs/line";
import type { RunEnd, RunHeader } from "../../core/runs/run";
import { isWholeRun } from "../../core/runs/whole-run";
import { inTimeSlices } from "../../engine/time-slices";
import { journalPath, listRunIds } from "../../store/journal-paths";
import { readJournal } from "../../store/journal-reader";
import { storedHeader, storedHeaders } from "../../store/stored-headers";
import { RunView } from "../run/run-view";
import { teamOf } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";
import { restoreSummaries, saveSummaries } from "./stored-summaries";

/** How many of the runs since a line's last whole one are held in memory. */
const MOST_SINCE = 20;

export async function openRun(workspace: Workspace, runId: string): Promise<RunView | undefined> {
  await teamOf(workspace)?.pull();
  return openLocalRun(workspace, runId);
}

/** As this machine has it, for those who have just pulled. */
export async function openLocalRun(
  { store }: Workspace,
  runId: string,
): Promise<RunView | undefined> {
  const header = await storedHeader(store, runId);
  return header && load(store, header);
}

/** A dataset's runs, newest first: the last whole one of each line of history, and any since. */
export async function recentRuns(workspace: Workspace, dataset: string): Promise<RunView[]> {
  const { store } = workspace;
  await teamOf(workspace)?.pull();
  const views: RunView[] = [];
  const whole: RunHeader[] = [];
  for await (const header of inTimeSlices(storedHeaders(store))) {
    if (header.dataset !== dataset || whole.some((run) => isSameLine(run, header))) continue;
    const hasRoom = views.filter((view) => isSameLine(view.header, header)).length < MOST_SINCE;
    if (!hasRoom && header.selection) continue;
    const view = await load(store, header);
    const isLast = isWholeRun(view.overview());
    if (isLast) whole.push(header);
    if (isLast || hasRoom) views.push(view);
  }
  return views;
}

async function load(store: string, header: RunHeader): Promise<RunView> {
  const view = new RunView(header, false);
  const parent = header.runId;
  if (!(await restoreSummaries(store, view))) {
    const end = await addRows(view, journalPath(store, { runId: parent }));
    if (end) view.finish(end);
    await saveSummaries(store, view);
  }
  for (const runId of listRunIds(store, parent)) {
    await addRows(view, journalPath(store, { runId, parent }));
  }
  return view;
}

/** Gives the journal's end, if it has one. */
async function addRows(view: RunView, path: string): Promise<RunEnd | undefined> {
  let replaces: string | undefined;
  let end: RunEnd | undefined;
  for await (const [line, extent] of readJournal(path)) {
    if (line.type === "run") replaces = line.replaces;
    if (line.type === "run" && Array.isArray(line.removed)) view.remove(line.removed);
    if (line.type === "row") view.add(replaces ? { ...line, replaces } : line, { path, extent });
    if (line.type === "end") end = line;
  }
  return end;
}

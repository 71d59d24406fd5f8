import type { RunEnd, RunHeader } from "../../core/runs/run";
import { isRunId, journalPath, listRunIds } from "../../store/journal-paths";
import { readHeader, readHeaderIfKnown, readJournal } from "../../store/journal-reader";
import { RunView } from "../run/run-view";
import { teamOf } from "../workspace/team";
import type { Workspace } from "../workspace/workspace";
import { restoreSummaries, saveSummaries } from "./stored-summaries";

/** Bounds the search for a dataset that has only ever been judged in parts. */
const MOST_RECENT_RUNS = 20;

export async function openRun(workspace: Workspace, runId: string): Promise<RunView | undefined> {
  await teamOf(workspace)?.pull();
  return openLocalRun(workspace, runId);
}

/** As this machine has it, for those who have just pulled. */
export async function openLocalRun(
  { store }: Workspace,
  runId: string,
): Promise<RunView | undefined> {
  const header = isRunId(runId) ? await readHeader(journalPath(store, { runId })) : undefined;
  return header && load(store, { ...header, runId });
}

/** A dataset's runs, newest first, back to the last that judged all of it, for each variant. */
export async function recentRuns(workspace: Workspace, dataset: string): Promise<RunView[]> {
  const { store } = workspace;
  await teamOf(workspace)?.pull();
  const views: RunView[] = [];
  const judged = new Set<string | undefined>();
  for (const runId of listRunIds(store).reverse()) {
    const header = await readHeaderIfKnown(journalPath(store, { runId }));
    if (header?.dataset !== dataset) continue;
    const variant = header.subject?.variant;
    if (judged.has(variant)) break;
    const view = await load(store, { ...header, runId });
    views.push(view);
    if (!header.selection && view.overview().state === "complete") judged.add(variant);
    if (judged.has(undefined) || views.length === MOST_RECENT_RUNS) break;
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
    if (line.type === "row") view.add(line, { path, extent }, replaces);
    if (line.type === "end") end = line;
  }
  return end;
}

import { resolve } from "node:path";
import { ClassNames } from "../../core/classify/classes";
import { type Cause, causeOf, type FailedRow } from "../../core/failures/failed-row";
import type { HistoryLine } from "../../core/runs/line";
import { sortRows } from "../../core/runs/query";
import type { RowSummary } from "../../core/runs/view";
import { inTimeSlices } from "../../engine/time-slices";
import { storedHeader } from "../../store/stored-headers";
import type { RunView } from "../run/run-view";
import { Calibration } from "../trust/calibration";
import type { Workspace } from "../workspace/workspace";

/** A stored run whose failures are asked for. */
export interface FailuresOf {
  workspace: Workspace;
  run: RunView;
  /** The run with only the rows that the dataset still has. Default: all of it. */
  present?: RunView;
  /** Whether the dataset has changed the row since it was judged. */
  isEdited?: (row: RowSummary) => boolean;
}

/** A re-judge replaces the row's summary, and so drops its entry. */
const causes = new WeakMap<RowSummary, { note: string | undefined; cause: Cause }>();

/** In file order. Each is read from the journal once. */
export async function failedRowsOf({
  workspace,
  run,
  present = run,
  isEdited,
}: FailuresOf): Promise<{ rows: FailedRow[]; edited: string[] }> {
  const all = run.rows();
  const failed = all.filter(({ id, pass }) => pass === false && present.row(id));
  const { dataset } = await lineOfRun(workspace, run);
  const notes = await new Calibration(run, resolve(workspace.root, dataset)).notes();
  const classes = ClassNames.of(run.header.classes, all);
  const rows: FailedRow[] = [];
  const edited: string[] = [];
  for await (const summary of inTimeSlices(sortRows(failed, "line"))) {
    const { id } = summary;
    if (isEdited?.(summary)) {
      edited.push(id);
      continue;
    }
    const note = notes.get(id);
    let known = causes.get(summary);
    if (!known || known.note !== note) {
      const detail = await run.detail(id);
      if (!detail) continue;
      known = { note, cause: causeOf(detail.records[0], classes, note) };
      causes.set(detail.summary, known);
    }
    rows.push({ id, ...known.cause });
  }
  return { rows, edited };
}

/** With the names that its files have now, which a view that is held in memory may lack. */
export async function lineOfRun({ store }: Workspace, { header }: RunView): Promise<HistoryLine> {
  return (await storedHeader(store, header.runId)) ?? header;
}

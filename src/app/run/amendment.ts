import { familyOf } from "../../core/datasets/match-rows";
import type { RowPlace } from "../../core/datasets/row";
import type { RowRecord } from "../../core/runs/run";
import type { RunView } from "./run-view";

/** How the dataset's rows stand against an earlier run that is to gain their verdicts. */
export interface Amendment {
  run: RunView;
  /** The id of a row's verdict in that run, if it has one. Default: the row's own id. */
  formerId?: (row: RowPlace) => string | undefined;
  /** That run's rows that are no longer in the dataset, and so leave the run. */
  gone?: string[];
}

/** An amendment, settled for the rows of one plan. */
export interface Parent {
  view: RunView;
  /** By the ids that the rows have in the dataset. */
  formerIds: Map<string, string>;
  removed: string[];
}

export function parentFor(
  { run, formerId = ({ id }) => id, gone = [] }: Amendment,
  rows: RowPlace[],
): Parent {
  const formerIds = new Map<string, string>();
  for (const row of rows) {
    const former = formerId(row);
    if (former !== undefined) formerIds.set(row.id, former);
  }
  const replaced = new Set(formerIds.values());
  return { view: run, formerIds, removed: gone.filter((id) => !replaced.has(id)) };
}

/**
 * Gives a record an id in its parent. Rows with one input are numbered by their order in the file,
 * so the id that a row has now may be that of another row's verdict.
 */
export function placedIn({ view, formerIds }: Parent, record: RowRecord): RowRecord {
  const former = formerIds.get(record.id);
  const family = familyOf(record.id);
  if (former !== undefined && familyOf(former) === family) return { ...record, id: former };
  let { id } = record;
  for (let number = 2; view.row(id); number++) id = `${family}#${number}`;
  return { ...record, id, replaces: former };
}

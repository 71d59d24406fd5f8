import { matchRuns } from "../../core/compare/match-runs";
import type { RowSummary, RunOverview } from "../../core/runs/view";
import type { RunView } from "../run/run-view";

type Matches = Map<RowSummary, RowSummary>;

/** By the overviews of the new run and of its base. A view makes a new one whenever it changes. */
const known = new WeakMap<RunOverview, WeakMap<RunOverview, Matches>>();

/** What the base holds on the row that has this id in `next`. It may have had another id there. */
export function earlierRow(base: RunView, next: RunView, id: string): RowSummary | undefined {
  const [old, row] = [base.row(id), next.row(id)];
  if (!row) return undefined;
  if (old?.hash === row.hash && old.inputHash === row.inputHash) return old;

  const byBase = known.get(next.overview()) ?? new WeakMap<RunOverview, Matches>();
  const matches =
    byBase.get(base.overview()) ??
    matchRuns(
      { header: base.header, rows: base.rows() },
      { header: next.header, rows: next.rows() },
    );
  known.set(next.overview(), byBase.set(base.overview(), matches));
  return matches.get(row);
}

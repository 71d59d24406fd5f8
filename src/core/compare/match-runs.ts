import { inputsDiffer, matchRows } from "../datasets/match-rows";
import type { RowSummary } from "../runs/view";
import type { ComparedRun } from "./comparison";

type Run = Pick<ComparedRun, "header" | "rows">;

/** For each row of `next`, the same row in `base`. */
export function matchRuns(base: Run, next: Run): Map<RowSummary, RowSummary> {
  const matches = matchRows(inFileOrder(base), inFileOrder(next));
  if (hasEveryRow(base) && hasEveryRow(next)) return matches;

  // A row's partner may just be absent, and then another with its input must not stand in.
  const sameRows = base.header.datasetFingerprint === next.header.datasetFingerprint;
  for (const [row, old] of matches) {
    const sameInputs = !sameRows && row.inputHash !== undefined && row.inputHash === old.inputHash;
    const sameContent = row.hash === old.hash && !inputsDiffer(row, old);
    if (row.id !== old.id && !sameContent && !sameInputs) matches.delete(row);
  }
  return matches;
}

export function hasEveryRow({ header, rows }: Run): boolean {
  return !header.selection && rows.length >= header.rows;
}

export function inFileOrder({ rows }: { rows: readonly RowSummary[] }): RowSummary[] {
  return rows.toSorted((first, second) => first.line - second.line || first.index - second.index);
}

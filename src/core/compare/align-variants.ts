import type { RunHeader } from "../runs/run";
import type { RowSummary } from "../runs/view";
import { inFileOrder, matchRuns } from "./match-runs";

/** One row of the dataset, as each variant's run has it. */
export interface AlignedRow {
  /** From the first run that has it. */
  row: RowSummary;
  /** In the order of the runs. */
  cells: (RowSummary | undefined)[];
}

/** Every row that any of the runs has. Rows pair as they do in a comparison. */
export function alignRows(
  runs: readonly { header: RunHeader; rows: readonly RowSummary[] }[],
): AlignedRow[] {
  const aligned = new Map<RowSummary, AlignedRow>();
  runs.forEach((run, column) => {
    const matches = matchRuns({ header: (runs[0] ?? run).header, rows: [...aligned.keys()] }, run);
    for (const cell of inFileOrder(run)) {
      const row = matches.get(cell) ?? cell;
      const line = aligned.get(row) ?? { row, cells: runs.map(() => undefined) };
      line.cells[column] = cell;
      aligned.set(row, line);
    }
  });
  return [...aligned.values()];
}

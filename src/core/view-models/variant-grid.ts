// Rows by variants. It holds no answers: a front end reads those for the rows that it shows.
import type { AlignedRow } from "../compare/align-variants";
import type { RowStatus } from "../runs/verdict";
import type { RowSummary } from "../runs/view";
import { formatCount, formatRowIn, plural, type Unit } from "../runs/wording";

export interface VariantCell {
  /** The row's id in this variant's run. Absent where the run lacks the row. */
  id?: string;
  status: RowStatus;
  pass: boolean | null;
  /** "7.0", "Error", "Not applicable" or "Not judged". */
  text: string;
}

export interface VariantGridRow extends Pick<RowSummary, "id" | "line" | "preview"> {
  /** Some variants pass it, and others fail it. */
  disagrees: boolean;
  /** One for each variant. */
  cells: VariantCell[];
}

const UNSCORED: Partial<Record<RowStatus, string>> = {
  error: "Error",
  "not-applicable": "Not applicable",
};

export function describeUnscored(status: RowStatus): string {
  return UNSCORED[status] ?? "Not judged";
}

/** The disagreements first, then the widest gaps in score, the errors, the lowest scores, and file order. */
export function variantGrid(aligned: readonly AlignedRow[], unit: Unit): VariantGridRow[] {
  const format = formatRowIn(unit);
  const ranked = aligned.map(({ row: { id, line, index, preview }, cells }) => {
    const scores = cells.flatMap((cell) => cell?.score ?? []);
    const disagrees = [true, false].every((pass) => cells.some((cell) => cell?.pass === pass));
    const lowest = Math.min(1, ...scores);
    // Rounded, so that equal gaps stay in file order.
    const gap = Math.round((Math.max(lowest, ...scores) - lowest) * 1e9);
    const hasError = cells.some((cell) => cell?.status === "error");
    const shown = cells.map((cell): VariantCell => {
      const { status = "skipped", score = null, pass = null } = cell ?? {};
      const text = score === null ? describeUnscored(status) : format(score);
      return { id: cell?.id, status, pass, text };
    });
    return { gap, hasError, lowest, index, row: { id, line, preview, disagrees, cells: shown } };
  });
  ranked.sort(
    (one, other) =>
      Number(other.row.disagrees) - Number(one.row.disagrees) ||
      other.gap - one.gap ||
      Number(other.hasError) - Number(one.hasError) ||
      one.lowest - other.lowest ||
      one.row.line - other.row.line ||
      one.index - other.index,
  );
  return ranked.map(({ row }) => row);
}

/** "The variants disagree on passing 3 of 20 rows." */
export function describeDisagreements(counts: { disagreements: number; rows: number }): string {
  const { disagreements, rows } = counts;
  if (disagreements === 0) return "No row passes with one variant and fails with another.";
  return `The variants disagree on passing ${formatCount(disagreements)} of ${plural(rows, "row")}.`;
}

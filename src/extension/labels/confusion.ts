import type { Confusion } from "../../core/trust/calibration/report";

export function countsOf({ cells }: Confusion): number[][] {
  return cells.map((row) => row.map((ids) => ids.length));
}

export function withoutIds<Figures extends { confusion: Confusion }>(figures: Figures): Figures {
  return { ...figures, confusion: { ...figures.confusion, cells: [] } };
}

/** The rows of one cell, or else of every cell in which the two sides differ. */
export function idsIn({ cells }: Confusion, at?: [row: number, column: number]): Set<string> {
  if (at) return new Set(cells[at[0]]?.[at[1]]);
  return new Set(cells.flatMap((row, i) => row.filter((_, j) => i !== j).flat()));
}

import { type ModeName, MODES } from "../../modes/modes";
import { cohensKappa, type Estimate, spearman, wilsonInterval } from "../../stats/agreement";
import { sum } from "../../stats/describe";
import type { Confusion, Figure, VerdictClass } from "./report";

export interface RatedRow {
  id: string;
  first: VerdictClass;
  second: VerdictClass;
}

export function confusionOf(rows: RatedRow[], mode: ModeName): Confusion {
  const classes: VerdictClass[] =
    MODES[mode].verdictKind === "winner" ? ["a", "tie", "b"] : ["pass", "fail"];
  const cells = classes.map(() => classes.map((): string[] => []));
  for (const { id, first, second } of rows) {
    cells[classes.indexOf(first)]?.[classes.indexOf(second)]?.push(id);
  }
  return { classes, cells };
}

function figure(estimate: Estimate | null, rows: number, reason: string): Figure {
  return estimate ? { ...estimate, rows } : { value: null, interval: null, rows, reason };
}

export function shareFigure<Row>(
  rows: Row[],
  isHit: (row: Row) => boolean,
  ifNone: string,
): Figure {
  const hits = rows.filter(isHit).length;
  const total = rows.length;
  const share = total === 0 ? null : { value: hits / total, interval: wilsonInterval(hits, total) };
  return figure(share, total, ifNone);
}

export function kappaFigure({ cells }: Confusion, ifNone: string): Figure {
  const table = cells.map((row) => row.map((ids) => ids.length));
  const rows = sum(table.flat());
  const reason = rows === 0 ? ifNone : "both sides gave every row the same verdict";
  return figure(cohensKappa(table), rows, reason);
}

export function spearmanFigure(pairs: [number, number][]): Figure {
  const reason = pairs.length < 3 ? "it needs 3 rows" : "one side gave every row the same score";
  return figure(spearman(pairs), pairs.length, reason);
}

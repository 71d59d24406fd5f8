// A classifier's figures over the scored rows. Each row counts once, however many outputs it has.

import { mean, sum } from "../stats/describe";
import { type Interval, intervalOfMoments, meanInterval } from "../stats/interval";
import { ClassNames, type RowClasses, shareRight } from "./classes";

export interface ClassFigures {
  /** Null where no output names the class. */
  precision: number | null;
  /** Null where no scored row expects it. */
  recall: number | null;
  /** Null where neither does. */
  f1: number | null;
  /** The scored rows that expect it. */
  support: number;
  precisionInterval: Interval | null;
  recallInterval: Interval | null;
}

/** A cell of the confusion matrix. A null `actual` is no known class. */
export interface Confusion {
  expected: string;
  actual: string | null;
  rows: number;
}

export interface Classification {
  accuracy: number;
  accuracyInterval: Interval | null;
  /** The mean over the classes that have an F1. */
  macroF1: number;
  macroF1Interval: Interval | null;
  /** Every class of the dataset, whichever rows the run took. */
  classes: Record<string, ClassFigures>;
  /** The rows with an output that is no known class. */
  unknown: number;
  /** The cells that have rows, the largest first. */
  confusion: Confusion[];
}

interface Tally {
  right: number;
  expected: number;
  predicted: number;
  cells: Map<string | null, number>;
}

/** `known` are the dataset's classes. Undefined where no row has a class. */
export function classification(
  rows: readonly { classes?: RowClasses }[],
  known?: readonly string[],
): Classification | undefined {
  const classified = rows.flatMap(({ classes }) => classes ?? []);
  if (classified.length === 0) return undefined;
  const tallies = tally(classified, ClassNames.of(known, rows));
  const rights = classified.map(shareRight);
  const seen = [...tallies.values()].filter((one) => sizeOf(one) > 0);
  const macroF1 = mean(seen.map((one) => one.right / sizeOf(one)));
  // A rare class weighs as much as a common one, so the mean is only as sure as this many rows.
  const effectiveRows = seen.length ** 2 / sum(seen.map((one) => 1 / Math.max(1, sizeOf(one))));
  const confusion = [...tallies].flatMap(([expected, { cells }]) =>
    Array.from(cells, ([actual, count]) => ({ expected, actual, rows: count })),
  );
  return {
    accuracy: mean(rights),
    accuracyInterval: meanInterval(rights),
    macroF1,
    macroF1Interval: shareInterval(macroF1, Math.min(effectiveRows, classified.length)),
    classes: Object.fromEntries(Array.from(tallies, ([name, one]) => [name, figuresOf(one)])),
    unknown: sum(confusion.map((cell) => (cell.actual === null ? cell.rows : 0))),
    confusion: confusion.sort((first, second) => second.rows - first.rows),
  };
}

function tally(rows: RowClasses[], names: ClassNames): Map<string, Tally> {
  const tallies = new Map<string, Tally>();
  for (const name of names.list()) {
    tallies.set(name, { right: 0, expected: 0, predicted: 0, cells: new Map() });
  }
  const tallyOf = (name: string | null): Tally | undefined =>
    name === null ? undefined : tallies.get(name);
  for (const row of rows) {
    const own = tallyOf(names.find(row.expected));
    if (!own) continue;
    own.expected++;
    const actual = row.actual.map((spelling) => names.find(spelling));
    for (const name of new Set(actual)) {
      own.cells.set(name, (own.cells.get(name) ?? 0) + 1);
      const share = actual.filter((other) => other === name).length / actual.length;
      const named = tallyOf(name);
      if (named) named.predicted += share;
      if (named === own) own.right += share;
    }
  }
  return tallies;
}

/** F1 is the right rows' share of this. */
function sizeOf({ expected, predicted }: Tally): number {
  return (expected + predicted) / 2;
}

function figuresOf(counts: Tally): ClassFigures {
  const { right, expected, predicted } = counts;
  const shareOf = (whole: number): number | null => (whole > 0 ? right / whole : null);
  const [precision, recall] = [shareOf(predicted), shareOf(expected)];
  return {
    precision,
    recall,
    f1: shareOf(sizeOf(counts)),
    support: expected,
    precisionInterval: shareInterval(precision, predicted),
    recallInterval: shareInterval(recall, expected),
  };
}

function shareInterval(share: number | null, rows: number): Interval | null {
  if (share === null) return null;
  return intervalOfMoments({ count: rows, sum: share * rows, squares: share * rows });
}

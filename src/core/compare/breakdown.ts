import { allMetrics } from "../metrics/metrics";
import { byTargetFigure, type TargetFigure } from "../runs/target-figures";
import type { RowSummary } from "../runs/view";
import { mean } from "../stats/describe";
import { guardedTInterval } from "../stats/paired";
import { classChanges } from "./class-changes";
import type { Change, Comparison, MovedRow } from "./comparison";
import { ALPHA, differenceOf, type ScorePair } from "./decide";
import type { RowPair } from "./pair-rows";

type Breakdown = Pick<
  Comparison,
  "passRate" | "criteria" | "metrics" | "tags" | "classification" | TargetFigure
>;
type Figures = Partial<Record<string, number>> | undefined;

/**
 * Where the change lies. There can be thousands of tags, so none of these is bootstrapped.
 * `verdict` is absent where the figures are to have no intervals.
 */
export function breakDown(
  pairs: RowPair[],
  criteria: string[],
  verdict: Pick<Comparison, "interval"> | undefined,
  classes?: string[],
): Breakdown {
  function ownChangeOf(scores: ScorePair[]): Change {
    const differences = scores.map(differenceOf);
    return {
      before: mean(scores.map(({ before }) => before)),
      after: mean(scores.map(({ after }) => after)),
      delta: mean(differences),
      interval: verdict ? guardedTInterval(differences, ALPHA) : null,
      rows: scores.length,
    };
  }

  /** A figure that is the score under another name, such as accuracy, has the verdict's interval. */
  function changeOf(scores: ScorePair[]): Change {
    const change = ownChangeOf(scores);
    return verdict && areEqual(scores, pairs) ? { ...change, interval: verdict.interval } : change;
  }

  function changesOf(
    names: readonly string[],
    figuresOf: (row: RowSummary) => Figures,
  ): Record<string, Change> {
    const found = names.map((name) => [name, figurePairs(pairs, name, figuresOf)] as const);
    return Object.fromEntries(
      found.flatMap(([name, scores]) => (scores.length > 0 ? [[name, changeOf(scores)]] : [])),
    );
  }

  /** The interval takes differences within ±1, so it is worked out on shares of the largest value. */
  function amountChangeOf(name: TargetFigure): Change | undefined {
    const amounts = figurePairs(pairs, name, (row) => ({ [name]: row[name] }));
    if (amounts.length === 0) return undefined;
    const unit = amounts.reduce((most, { before, after }) => Math.max(most, before, after), 0) || 1;
    const { before, after, delta, interval, rows } = ownChangeOf(
      amounts.map((pair) => ({ before: pair.before / unit, after: pair.after / unit })),
    );
    return {
      before: before * unit,
      after: after * unit,
      delta: delta * unit,
      interval: interval && [interval[0] * unit, interval[1] * unit],
      rows,
    };
  }

  const measured = pairs.flatMap(({ next }) => Object.keys(next.metrics ?? {}));
  const passes = pairs.map(({ base, next }) => ({
    before: Number(base.pass),
    after: Number(next.pass),
  }));
  return {
    passRate: pairs.length > 0 ? changeOf(passes) : null,
    criteria: changesOf(criteria, (row) => row.criteria),
    metrics: changesOf(allMetrics(measured), (row) => row.metrics),
    ...byTargetFigure(amountChangeOf),
    ...(classes && { classification: classChanges(pairs, classes, changeOf) }),
    tags: Array.from(byTag(pairs), ([tag, rows]) => ({ tag, ...changeOf(rows) })).sort(
      (first, second) => second.rows - first.rows,
    ),
  };
}

export function movedRows(pairs: RowPair[]): MovedRow[] {
  // Rounded, so that equal moves stay in file order.
  const size = ({ delta }: MovedRow): number => Math.round(Math.abs(delta) * 1e9);
  return pairs
    .filter((pair) => differenceOf(pair) !== 0)
    .map(({ base, next: { id, line, preview, pass }, before, after }): MovedRow => {
      const row = { id, line, preview, before, after, delta: after - before };
      return pass === base.pass ? row : { ...row, now: pass ? "passes" : "fails" };
    })
    .sort((one, other) => size(other) - size(one) || Math.sign(one.delta) - Math.sign(other.delta));
}

function areEqual(some: ScorePair[], others: ScorePair[]): boolean {
  const isSame = (before: number, after = NaN): boolean => differenceOf({ before, after }) === 0;
  return (
    some.length === others.length &&
    some.every(
      ({ before, after }, at) =>
        isSame(before, others[at]?.before) && isSame(after, others[at]?.after),
    )
  );
}

function figurePairs(
  pairs: RowPair[],
  name: string,
  figuresOf: (row: RowSummary) => Figures,
): ScorePair[] {
  const found: ScorePair[] = [];
  for (const { base, next } of pairs) {
    const before = figuresOf(base)?.[name];
    const after = figuresOf(next)?.[name];
    if (typeof before === "number" && typeof after === "number") found.push({ before, after });
  }
  return found;
}

/** By the tags that rows have now. */
function byTag(pairs: RowPair[]): Map<string, RowPair[]> {
  const groups = new Map<string, RowPair[]>();
  for (const pair of pairs) {
    for (const tag of new Set(pair.next.tags)) {
      const group = groups.get(tag);
      if (group) group.push(pair);
      else groups.set(tag, [pair]);
    }
  }
  return groups;
}

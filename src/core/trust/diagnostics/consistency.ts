import { mean, meanOrNull, pairsOf, standardDeviation } from "../../stats/describe";
import { studentQuantile } from "../../stats/distributions";
import type { Interval } from "../../stats/interval";
import {
  type DiagnosticReport,
  type DiagnosticRow,
  flipped,
  isScored,
  moved,
  type Rate,
  rateOf,
  type Reading,
} from "./diagnostic";

/** Of normalised scores. A spread and an interval need two of them. */
export interface Scatter {
  mean: number | null;
  /** The standard deviation. */
  spread: number | null;
  /** 95%, for the mean of endless repeats. */
  interval: Interval | null;
}

export interface RepeatedRow extends DiagnosticRow, Scatter {
  /** It both passed and failed, or had different winners. */
  flaky: boolean;
  /** One for each repeat. */
  readings: Reading[];
}

export interface ConsistencySummary {
  /** How many rows are flaky, of those with at least two verdicts. */
  flaky: Rate & { count: number };
  /** How often two repeats of a row differ by what an audit counts as a move. */
  noise: Rate;
  /** The typical spread of one row: the root of the mean variance. */
  rowSpread: number | null;
  /** The dataset's score in each repeat, over the rows that were scored in all of them. */
  overall: Scatter & { rows: number; scores: number[] };
}

export interface ConsistencyReport extends DiagnosticReport {
  kind: "consistency";
  repeats: number;
  summary: ConsistencySummary;
  /** In file order. */
  rows: RepeatedRow[];
}

export function repeatedRow({ id, line, input }: DiagnosticRow, readings: Reading[]): RepeatedRow {
  const scored = readings.filter(isScored);
  const flaky = pairsOf(scored).some((pair) => flipped(...pair));
  return { id, line, input, ...scatterOf(scored.map(({ score }) => score)), flaky, readings };
}

export function summariseRepeats(rows: RepeatedRow[]): ConsistencySummary {
  const measured = rows.filter(({ spread }) => spread !== null);
  const variance = meanOrNull(measured.map(({ spread }) => (spread ?? 0) ** 2));
  const moves = measured.map(({ readings }) =>
    mean(pairsOf(readings.filter(isScored)).map((pair) => Number(moved(...pair)))),
  );
  const whole = rows.flatMap(({ readings }) => (readings.every(isScored) ? [readings] : []));
  const scores = (whole[0] ?? []).map((_, repeat) =>
    mean(whole.flatMap((readings) => readings[repeat]?.score ?? [])),
  );
  return {
    flaky: {
      count: measured.filter(({ flaky }) => flaky).length,
      ...rateOf(measured.map(({ flaky }) => Number(flaky))),
    },
    noise: rateOf(moves),
    rowSpread: variance === null ? null : Math.sqrt(variance),
    overall: { rows: whole.length, scores, ...scatterOf(scores) },
  };
}

/** The widest spread first. */
export function flakyRows({ rows }: ConsistencyReport): RepeatedRow[] {
  return rows
    .filter(({ flaky }) => flaky)
    .sort((first, second) => (second.spread ?? 0) - (first.spread ?? 0));
}

function scatterOf(scores: number[]): Scatter {
  const centre = meanOrNull(scores);
  const spread = standardDeviation(scores);
  if (centre === null || spread === null) return { mean: centre, spread, interval: null };
  const reach = (studentQuantile(0.975, scores.length - 1) * spread) / Math.sqrt(scores.length);
  const interval: Interval = [Math.max(0, centre - reach), Math.min(1, centre + reach)];
  return { mean: centre, spread, interval };
}

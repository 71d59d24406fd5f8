// A comparison's verdict and figures as plain data. The terminal, Markdown and the panel only lay them out.
import { hasMoved } from "../compare/class-changes";
import type {
  Change,
  ChangeVerdict,
  ClassificationChange,
  Comparison,
  Move,
} from "../compare/comparison";
import {
  describeChange,
  describeDoubt,
  describePairing,
  describeStop,
  formatChange,
  formatMove,
  rowUnitOf,
  unitOf,
  VERDICT_MARKS,
} from "../compare/wording";
import type { Criterion } from "../judging/settings";
import { titledMetrics } from "../metrics/metrics";
import { MODES } from "../modes/modes";
import { TARGET_FIGURES, type TargetFigure } from "../runs/target-figures";
import { atListPrices, formatInterval, type Unit } from "../runs/wording";
import type { JudgingSettings } from "../suite/settings";
import { TARGET_WORDING } from "./target";

const METRIC_SCALE = { min: 0, max: 1 };

export interface ChangeRow {
  name: string;
  criterion?: Criterion;
  /** "8.0 → 6.8" */
  move: string;
  /** "−1.2 (−1.8 to −0.6)" */
  change: string;
  /** "−1.2" */
  delta: string;
  rows: number;
  /** For a chart. Absent for a latency or a cost, which is not normalised. */
  shift?: Pick<Change, "delta" | "interval">;
}

export interface ComparisonModel {
  verdict: ChangeVerdict;
  mark: string;
  /** "Worse −1.2 (−1.8 to −0.6)" */
  headline: string;
  unit: Unit;
  /** For the rows that moved. */
  rowUnit: Unit;
  stop?: string;
  pairing: string;
  doubt?: string;
  warnings: string[];
  /** Absent where no row has a score in both runs, and where the accuracy says the same. */
  score?: ChangeRow;
  /** The pass rate, the criteria and the metrics. */
  measures: ChangeRow[];
  /** The latency and the cost of an output, where both runs know them. */
  target: ChangeRow[];
  tags: ChangeRow[];
  /** The recall and the precision of a classifier's classes, where they moved. */
  classes: ChangeRow[];
}

/** `settings` are the new run's. */
export function comparisonModel(
  comparison: Comparison,
  settings: JudgingSettings,
): ComparisonModel {
  const { verdict, before, after, delta, interval, paired, passRate, criteria, metrics } =
    comparison;
  const mode = MODES[settings.mode];
  const unit = unitOf(mode, settings.scale);
  const { binary } = settings.scale;
  const { classification } = comparison;
  // Without a failed check, a classifier's score and its pass rate only repeat its accuracy.
  const isAccuracy =
    classification !== undefined &&
    Math.abs(classification.accuracy.before - (before ?? 0)) +
      Math.abs(classification.accuracy.after - (after ?? 0)) <
      1e-9;
  const hasScore = before !== null && after !== null && delta !== null;
  return {
    verdict,
    mark: VERDICT_MARKS[verdict],
    headline: describeChange(comparison, mode),
    unit,
    rowUnit: rowUnitOf(mode, settings.scale),
    stop: describeStop(comparison),
    pairing: describePairing(comparison),
    doubt: describeDoubt(comparison),
    warnings: comparison.warnings.map(({ message }) => message),
    score:
      hasScore && !isAccuracy
        ? rowOf(
            binary ? "Pass rate" : "Score",
            { before, after, delta, interval, rows: paired },
            unit,
          )
        : undefined,
    measures: [
      ...(classification ? classifierRows(classification) : []),
      ...(passRate && !isAccuracy && !binary ? [rowOf("Pass rate", passRate, "share")] : []),
      ...settings.criteria.flatMap((criterion) => {
        const change = criteria[criterion.name];
        return change
          ? { ...rowOf(criterion.name, change, unitOf(mode, criterion.scale)), criterion }
          : [];
      }),
      ...titledMetrics(metrics).map(([name, change]) => rowOf(name, change, METRIC_SCALE)),
    ],
    target: TARGET_FIGURES.flatMap((name) => {
      const change = comparison[name];
      return change ? targetRowOf(name, change, comparison.targetPriceDate) : [];
    }),
    tags: comparison.tags.map((change) => rowOf(change.tag, change, unit)),
    classes: classification ? classRows(classification) : [],
  };
}

function classifierRows({ accuracy, macroF1 }: ClassificationChange): ChangeRow[] {
  return [rowOf("Accuracy", accuracy, "share"), shareRowOf("Macro F1", macroF1, accuracy.rows)];
}

function classRows({ classes }: ClassificationChange): ChangeRow[] {
  return classes.flatMap(({ name, recall, precision, rows }) =>
    Object.entries({ recall, precision }).flatMap(([figure, move]) =>
      move && hasMoved(move) ? shareRowOf(`${name}: ${figure}`, move, rows) : [],
    ),
  );
}

function shareRowOf(name: string, move: Move, rows: number): ChangeRow {
  return rowOf(name, { interval: null, rows, ...move }, "share");
}

export function targetRowOf(name: TargetFigure, change: Change, priceDate?: string): ChangeRow {
  const { before, after, delta, interval, rows } = change;
  const { title, format } = TARGET_WORDING[name];
  function signed(value: number): string {
    const size = format(Math.abs(value));
    return size === format(0) ? size : `${value < 0 ? "−" : "+"}${size}`;
  }
  const varies = interval && signed(interval[0]) !== signed(interval[1]);
  return {
    name: name === "targetCost" ? title + atListPrices(priceDate) : title,
    move: `${format(before)} → ${format(after)}`,
    change: signed(delta) + (varies ? ` (${formatInterval(interval, signed)})` : ""),
    delta: signed(delta),
    rows,
  };
}

function rowOf(name: string, change: Change, unit: Unit): ChangeRow {
  return {
    name,
    move: formatMove(change, unit),
    change: formatChange(change, unit),
    delta: formatChange({ delta: change.delta }, unit),
    rows: change.rows,
    shift: { delta: change.delta, interval: change.interval },
  };
}

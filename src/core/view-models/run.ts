// A run's headline and figures as plain data. The terminal, Markdown and the panel only lay them out.
import type { VerdictKind } from "../judging/mode";
import type { Criterion } from "../judging/settings";
import { formatMetric, titledMetrics } from "../metrics/metrics";
import { criteriaRules } from "../judging/mode";
import { MODES } from "../modes/modes";
import { contenderOf } from "../modes/ranking/wording";
import type { Mean, RunOverview } from "../runs/view";
import {
  describeCalls,
  describeCoverage,
  describeSpending,
  formatCount,
  formatDuration,
  formatIn,
  formatPercent,
  plural,
  type Unit,
  unitOfScale,
} from "../runs/wording";
import { classificationModel, type ClassificationModel } from "./classification";
import { type Figure, figureIn, figureOf } from "./figure";
import { type TargetModel, targetModel } from "./target";

export { type Figure, figureIn, figureOf, withRange } from "./figure";

/** A criterion or a metric. */
export interface Measure {
  name: string;
  mean: Figure;
  rows: number;
}

export interface CriterionModel extends Criterion {
  unit: Unit;
  /** What a share is of, as in "met", "pass" or "for B". */
  suffix?: string;
  /** Absent if no row has a score on it. */
  measure?: Measure & { lacksRows: boolean };
  /** What to show in its place, for a statement that no scored row was judged on. */
  absence?: string;
}

export interface TagModel {
  tag: string;
  score?: Figure;
  passRate?: string;
  /** "3 of 5" */
  scored: string;
}

export interface RunModel {
  kind: VerdictKind;
  /** Whose win rate the score is, where it is one. */
  contender?: string;
  /** "Mean score", or "B's win rate". */
  title: string;
  unit: Unit;
  /** Rows only pass or fail, so `passRate` would repeat `score`. */
  isPassRate?: true;
  /** These are absent where no row has one. */
  score?: Figure;
  passRate?: Figure;
  ordersAgree?: Figure;
  labelAccuracy?: Figure;
  /** Each count of 0 is absent. Front ends have their own words for the skipped rows. */
  coverage: { scored: string; errors?: string; notApplicable?: string; skipped?: string };
  duration?: string;
  /** Calls, tokens and cost. */
  spending: string[];
  /** What an output took to make, also where it came from the cache. */
  target?: TargetModel;
  criteria: CriterionModel[];
  metrics: Measure[];
  tags: TagModel[];
  classification?: ClassificationModel;
}

export function runModel({ header: { settings }, summary, durationMs }: RunOverview): RunModel {
  const mode = MODES[settings.mode];
  const contender = contenderOf(summary);
  const unit = contender ? "share" : unitOfScale(settings.scale);
  const { errors, notApplicable, skipped } = summary;
  const suffix = contender
    ? `for ${contender}`
    : criteriaRules(mode, settings).kind === "statements" && "met";
  // A failed check makes a row score 0, whatever its class.
  const classifierTitle = summary.checks ? "Score" : "Accuracy";
  const { binary } = settings.scale;
  const titles = {
    score: binary ? "Pass rate" : "Mean score",
    winner: "B's win rate",
    place: `Win rate of ${contender}`,
  };
  return {
    kind: mode.verdictKind,
    contender,
    title: settings.classify ? classifierTitle : titles[mode.verdictKind],
    unit,
    ...(binary && { isPassRate: true }),
    score: figureOf(summary.score, summary.interval, unit),
    passRate: figureOf(summary.passRate, summary.passInterval, "share"),
    ordersAgree: figureOf(summary.positionAgreement, null, "share"),
    labelAccuracy: figureOf(summary.labelAccuracy, null, "share"),
    coverage: {
      scored: describeCoverage(summary),
      errors: errors > 0 ? plural(errors, "error") : undefined,
      notApplicable: notApplicable > 0 ? `${formatCount(notApplicable)} not applicable` : undefined,
      skipped: skipped > 0 ? formatCount(skipped) : undefined,
    },
    duration: durationMs === null ? undefined : formatDuration(durationMs),
    spending: [describeCalls(summary), ...describeSpending(summary)],
    target: targetModel(summary),
    criteria: settings.criteria.map((criterion) => {
      const mean = summary.criteria[criterion.name];
      const unit = suffix ? "share" : unitOfScale(criterion.scale);
      const measure = mean && {
        ...measureOf(criterion.name, mean, formatIn(unit)),
        lacksRows: mean.rows < summary.scored,
      };
      const isUnused = suffix === "met" && !mean && summary.scored > 0;
      return {
        ...criterion,
        ...(isUnused && { absence: "decided in no row" }),
        unit,
        suffix: suffix || (criterion.scale.binary && "pass"),
        measure,
      };
    }),
    metrics: titledMetrics(summary.metrics).map(([name, mean]) =>
      measureOf(name, mean, formatMetric),
    ),
    tags: summary.tags.map(({ tag, rows, scored, score, interval, passRate }) => ({
      tag,
      score: figureOf(score, interval, unit),
      passRate: passRate === null ? undefined : formatPercent(passRate),
      scored: `${formatCount(scored)} of ${formatCount(rows)}`,
    })),
    classification: summary.classification && classificationModel(summary.classification),
  };
}

function measureOf(
  name: string,
  { score, interval, rows }: Mean,
  format: (value: number) => string,
): Measure {
  return { name, mean: figureIn(score, interval, format), rows };
}

/** "7.8 / 10", "Accuracy 90%", or "Win rate of B: 62%". */
export function describeScore({ unit, contender, title }: RunModel, { text }: Figure): string {
  if (unit !== "share") return `${text} / ${unit.max}`;
  return contender === undefined ? `${title} ${text}` : `Win rate of ${contender}: ${text}`;
}

import { classification } from "../classify/figures";
import { jurySummary } from "../jury/standing";
import { allMetrics } from "../metrics/metrics";
import { MODES } from "../modes/modes";
import type { Spending } from "../spending/amounts";
import { amountOf } from "../stats/amount";
import { mean, meanOrNull, sum } from "../stats/describe";
import { meanInterval, momentsOf } from "../stats/interval";
import { biasReport, datasetLabels } from "../trust/bias/run-bias";
import type { RunHeader } from "./run";
import { byTargetFigure } from "./target-figures";
import type { RowStatus } from "./verdict";
import type { CheckSummary, Mean, RowSummary, RunSummary, TagSummary } from "./view";

const BANDS = 10;

/** `planned` counts the rows that the run set out to judge, whether it reached them or not. */
export function summarise(
  summaries: RowSummary[],
  planned: number,
  {
    settings,
    subject,
    classes,
    weighing,
  }: Pick<RunHeader, "settings" | "subject" | "classes" | "weighing">,
  spending: Spending,
): RunSummary {
  const count = (status: RowStatus): number =>
    summaries.filter((row) => row.status === status).length;
  const scored = summaries.filter((row) => row.status === "scored");
  const scores = valuesOf(scored, (row) => row.score);
  const passes = scored.map((row) => Number(row.pass));
  const errors = count("error");
  const notApplicable = count("not-applicable");
  const labelled = subject ? [] : valuesOf(scored, (row) => (row.taught ? null : row.labelMatches));
  const judgments = sum(labelled.map(({ total }) => total));
  const { wins, ...ofMode } = MODES[settings.mode].summarise?.(scored) ?? {};

  return {
    rows: planned,
    scored: scored.length,
    errors,
    notApplicable,
    skipped: planned - scored.length - errors - notApplicable,
    score: meanOrNull(scores),
    interval: meanInterval(scores),
    passRate: meanOrNull(passes),
    passInterval: meanInterval(passes),
    ...spending,
    cachedCalls: Math.max(0, spending.cachedCalls - (weighing?.bought ?? 0)),
    ...byTargetFigure((name) => amountOf(momentsOf(valuesOf(scored, (row) => row[name])))),
    criteria: meansOf(
      settings.criteria.map(({ name }) => name),
      scored.map((row) => row.criteria),
    ),
    metrics: meansOf(
      allMetrics(settings.metrics),
      valuesOf(summaries, (row) => row.metrics),
    ),
    checks: checkSummary(valuesOf(summaries, (row) => row.failedChecks)),
    ...(settings.repeats && { flaky: scored.filter(({ flaky }) => flaky).length }),
    ...(settings.classify && { classification: classification(scored, classes) }),
    ...(settings.jury && { jury: jurySummary(scored, { settings, subject, weighing }) }),
    ...ofMode,
    distribution: distributionOf(scores),
    warnings: tally(scored, (row) => row.warnings),
    bias: biasReport(summaries, settings, datasetLabels({ subject })),
    judges: tally(scored, (row) => row.judges),
    tags: tagSummaries(summaries),
    wins,
    // A row agrees only if all its samples do, so these are the rows without a position warning.
    positionAgreement: meanOrNull(valuesOf(scored, (row) => row.orderAgreement).map(Math.floor)),
    labelAccuracy: judgments === 0 ? null : sum(labelled.map(({ matched }) => matched)) / judgments,
  };
}

/** Of the rows that have one. */
function valuesOf<Row, Value>(rows: Row[], of: (row: Row) => Value | null | undefined): Value[] {
  const values: Value[] = [];
  for (const row of rows) {
    const value = of(row);
    if (value !== null && value !== undefined) values.push(value);
  }
  return values;
}

function tally<Key extends string>(
  rows: RowSummary[],
  keysOf: (row: RowSummary) => Key[],
): Partial<Record<Key, number>> {
  const counts: Partial<Record<Key, number>> = {};
  for (const row of rows) {
    for (const key of keysOf(row)) counts[key] = (counts[key] ?? 0) + 1;
  }
  return counts;
}

/** Each name's mean over the rows that have it. */
function meansOf(
  names: readonly string[],
  rows: Partial<Record<string, number>>[],
): Record<string, Mean> {
  const entries = names.flatMap((name) => {
    const scores = valuesOf(rows, (row) => (Object.hasOwn(row, name) ? row[name] : undefined));
    if (scores.length === 0) return [];
    return [
      [name, { score: mean(scores), interval: meanInterval(scores), rows: scores.length }] as const,
    ];
  });
  return Object.fromEntries(entries);
}

function checkSummary(failedByRow: string[][]): CheckSummary | undefined {
  if (failedByRow.length === 0) return undefined;
  const counts = new Map<string, number>();
  for (const name of failedByRow.flat()) counts.set(name, (counts.get(name) ?? 0) + 1);
  return {
    rows: failedByRow.length,
    failed: failedByRow.filter((names) => names.length > 0).length,
    failures: [...counts]
      .map(([name, rows]) => ({ name, rows }))
      .sort((first, second) => second.rows - first.rows),
  };
}

function tagSummaries(summaries: RowSummary[]): TagSummary[] {
  const byTag = new Map<string, RowSummary[]>();
  for (const summary of summaries) {
    if (!summary.tags) continue;
    for (const tag of new Set(summary.tags)) {
      const rows = byTag.get(tag);
      if (rows) rows.push(summary);
      else byTag.set(tag, [summary]);
    }
  }
  const tags = [...byTag].map(([tag, rows]) => {
    const scores = valuesOf(rows, (row) => row.score);
    return {
      tag,
      rows: rows.length,
      scored: scores.length,
      score: meanOrNull(scores),
      interval: meanInterval(scores),
      passRate: meanOrNull(valuesOf(rows, (row) => row.pass).map(Number)),
    };
  });
  return tags.sort((first, second) => second.rows - first.rows);
}

function distributionOf(scores: number[]): number[] {
  const bands = new Array<number>(BANDS).fill(0);
  for (const score of scores) {
    const band = Math.min(BANDS - 1, Math.floor(score * BANDS + 1e-9));
    bands[band] = (bands[band] ?? 0) + 1;
  }
  return bands;
}

// A run's figures: overall, and by criterion, model and tag.

import { formatMetric, titledMetrics } from "../metrics/metrics";
import { MODES } from "../modes/modes";
import { contenderOf, formatRating, formatTally, leaderboardNotes } from "../modes/ranking/wording";
import type { Mean, RowSummary, RunOverview } from "../runs/view";
import {
  describeCalls,
  describeCoverage,
  describeSpending,
  formatCount,
  formatInterval,
  formatPercent,
  formatScore,
  plural,
} from "../runs/wording";
import { meanOrNull } from "../stats/describe";
import { type Interval, meanInterval } from "../stats/interval";
import { type Block, joined, NO_VALUE, paragraphs, section, table } from "./document";

type Format = (value: number) => string;

const MEAN = "Mean (95% interval)";

export function describeResult(overview: RunOverview): string {
  const { summary, header } = overview;
  const { score, interval, passRate } = summary;
  if (score === null || passRate === null) return "No row was scored";
  const format = scoreFormat(overview);
  const contender = contenderOf(summary);
  const mean = contender
    ? `Win rate of ${contender}: ${format(score)}`
    : `${format(score)} / ${header.settings.scale.max}`;
  const range = interval ? `95% interval ${formatInterval(interval, format)}` : "one row";
  return joined([`${mean} (${range})`, !contender && `${formatPercent(passRate)} pass`]);
}

export function describeReach({ summary, header }: RunOverview): string {
  const { errors, notApplicable, skipped, wins } = summary;
  return joined([
    describeCoverage(summary),
    header.selection && "only some of the dataset's rows",
    errors > 0 && plural(errors, "error"),
    notApplicable > 0 && `${formatCount(notApplicable)} not applicable`,
    skipped > 0 && `${formatCount(skipped)} skipped`,
    wins && `A ${formatCount(wins.a)}, tie ${formatCount(wins.tie)}, B ${formatCount(wins.b)}`,
    describeCalls(summary),
    ...describeSpending(summary),
  ]);
}

export function criteriaResults({ summary, header: { settings } }: RunOverview): Block[] {
  const inShares =
    contenderOf(summary) !== undefined || MODES[settings.mode].criteria.kind === "statements";
  const cells = (name: string, mean: Mean, format: Format): string[] => [
    name,
    figure(mean.score, mean.interval, format),
    formatCount(mean.rows),
  ];
  const criteria = Object.entries(summary.criteria).map(([name, mean]) => {
    const { scale } = settings.criteria.find((criterion) => criterion.name === name) ?? settings;
    return cells(name, mean, inShares ? formatPercent : (value) => formatScore(value, scale));
  });
  const metrics = titledMetrics(summary.metrics).map(([name, mean]) =>
    cells(name, mean, formatMetric),
  );
  const checks = summary.checks?.failures.map(({ name, rows }) => [name, formatCount(rows)]);
  return section(
    "Results",
    table(["Criterion or metric", MEAN, "Rows"], [...criteria, ...metrics]),
    table(["Check", "Rows that fail it"], checks ?? []),
  );
}

/** `byModel` holds the rows whose outputs each model wrote. */
export function modelResults(overview: RunOverview, byModel: Map<string, RowSummary[]>): Block[] {
  const { summary } = overview;
  const ranked = (summary.leaderboard ?? []).map((entry) => [
    entry.group > 1 ? `${entry.rank} in group ${entry.group}` : String(entry.rank),
    entry.name,
    figure(entry.rating, entry.ratingInterval, formatRating),
    figure(entry.winRate, entry.winRateInterval, formatPercent),
    formatTally(entry),
  ]);
  const models = [...byModel].map(([model, rows]) => {
    const scores = rows.flatMap(({ score }) => score ?? []);
    const passes = rows.flatMap(({ pass }) => (pass === null ? [] : Number(pass)));
    return [
      model,
      figure(meanOrNull(scores), meanInterval(scores), scoreFormat(overview)),
      figure(meanOrNull(passes), null, formatPercent),
      `${formatCount(scores.length)} of ${formatCount(rows.length)}`,
    ];
  });
  return section(
    "By model",
    table(["Rank", "Output", "Rating (95%)", "Win rate (95%)", "Won–tied–lost"], ranked),
    paragraphs(...(ranked.length > 0 ? leaderboardNotes(summary) : [])),
    table(["Model", MEAN, "Pass", "Scored"], models),
  );
}

export function tagResults(overview: RunOverview): Block[] {
  const cells = overview.summary.tags.map(({ tag, rows, scored, score, interval, passRate }) => [
    tag,
    figure(score, interval, scoreFormat(overview)),
    figure(passRate, null, formatPercent),
    `${formatCount(scored)} of ${formatCount(rows)}`,
  ]);
  return section("By tag", table(["Tag", MEAN, "Pass", "Scored"], cells));
}

function scoreFormat({ summary, header }: RunOverview): Format {
  if (contenderOf(summary)) return formatPercent;
  return (value) => formatScore(value, header.settings.scale);
}

function figure(value: number | null, interval: Interval | null, format: Format): string {
  if (value === null) return NO_VALUE;
  return interval ? `${format(value)} (${formatInterval(interval, format)})` : format(value);
}

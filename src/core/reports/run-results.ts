// A run's figures: overall, and by criterion, model and tag.

import { formatRating, formatTally, leaderboardNotes } from "../modes/ranking/wording";
import type { RowSummary, RunOverview, RunSummary } from "../runs/view";
import { formatCount } from "../runs/wording";
import { meanOrNull } from "../stats/describe";
import { meanInterval } from "../stats/interval";
import {
  describeScore,
  type Figure,
  figureIn,
  figureOf,
  type RunModel,
  withRange,
} from "../view-models/run";
import { type Block, joined, NO_VALUE, paragraphs, section, table } from "./document";

const MEAN = "Mean (95% interval)";

export function describeResult(model: RunModel): string {
  const { score, passRate, contender } = model;
  if (!score || !passRate) return "No row was scored";
  const range = score.range ? `95% interval ${score.range}` : "one row";
  return joined([
    `${describeScore(model, score)} (${range})`,
    !contender && `${passRate.text} pass`,
  ]);
}

export function describeReach(
  { coverage, spending }: RunModel,
  { summary: { wins }, header }: RunOverview,
): string {
  return joined([
    coverage.scored,
    header.selection && "only some of the dataset's rows",
    coverage.errors,
    coverage.notApplicable,
    coverage.skipped && `${coverage.skipped} skipped`,
    wins && `A ${formatCount(wins.a)}, tie ${formatCount(wins.tie)}, B ${formatCount(wins.b)}`,
    ...spending,
  ]);
}

export function criteriaResults({ criteria, metrics }: RunModel, { checks }: RunSummary): Block[] {
  const measures = [...criteria.flatMap(({ measure }) => measure ?? []), ...metrics];
  const cells = measures.map(({ name, mean, rows }) => [name, withRange(mean), formatCount(rows)]);
  const failures = checks?.failures.map(({ name, rows }) => [name, formatCount(rows)]);
  return section(
    "Results",
    table(["Criterion or metric", MEAN, "Rows"], cells),
    table(["Check", "Rows that fail it"], failures ?? []),
  );
}

/** `byModel` holds the rows whose outputs each model wrote. */
export function modelResults(
  { unit }: RunModel,
  summary: RunSummary,
  byModel: Map<string, RowSummary[]>,
): Block[] {
  const ranked = (summary.leaderboard ?? []).map((entry) => [
    entry.group > 1 ? `${entry.rank} in group ${entry.group}` : String(entry.rank),
    entry.name,
    cell(
      entry.rating === null
        ? undefined
        : figureIn(entry.rating, entry.ratingInterval, formatRating),
    ),
    cell(figureOf(entry.winRate, entry.winRateInterval, "share")),
    formatTally(entry),
  ]);
  const models = [...byModel].map(([model, rows]) => {
    const scores = rows.flatMap(({ score }) => score ?? []);
    const passes = rows.flatMap(({ pass }) => (pass === null ? [] : Number(pass)));
    return [
      model,
      cell(figureOf(meanOrNull(scores), meanInterval(scores), unit)),
      cell(figureOf(meanOrNull(passes), null, "share")),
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

export function tagResults({ tags }: RunModel): Block[] {
  const cells = tags.map(({ tag, score, passRate, scored }) => [
    tag,
    cell(score),
    passRate ?? NO_VALUE,
    scored,
  ]);
  return section("By tag", table(["Tag", MEAN, "Pass", "Scored"], cells));
}

function cell(figure: Figure | undefined): string {
  return figure ? withRange(figure) : NO_VALUE;
}

import { NO_KNOWN_CLASS } from "../classify/wording";
import { formatRating, formatTally, leaderboardNotes } from "../modes/ranking/wording";
import type { RowSummary, RunOverview, RunSummary } from "../runs/view";
import { formatCount } from "../runs/wording";
import { meanOrNull } from "../stats/describe";
import { meanInterval } from "../stats/interval";
import { CLASS_COLUMNS, classCells } from "../view-models/classification";
import { describeRowResult } from "../view-models/row";
import type { RowExcerpt } from "../view-models/row-excerpt";
import {
  describeScore,
  type Figure,
  figureIn,
  figureOf,
  runModel,
  type RunModel,
  withRange,
} from "../view-models/run";
import {
  answer,
  type Block,
  joined,
  NO_VALUE,
  ofSomeRows,
  paragraphs,
  section,
  table,
  title,
  withBars,
} from "./document";
import { describeEarlyEnd, errors, offlineNotice, warningsAndBias } from "./run-trouble";
import { commandFor, reproduce, setUp } from "./set-up";

const MEAN = "Mean (95% interval)";

export interface ReportedRun {
  overview: RunOverview;
  /** In file order. */
  rows: RowSummary[];
  /** The worst of the rows that failed. */
  failed: (RowSummary & RowExcerpt)[];
  byModel: Map<string, RowSummary[]>;
}

export function runDocument({ overview, rows, failed, byModel }: ReportedRun): Block[] {
  const { header, summary } = overview;
  const model = runModel(overview);
  const failedCells = failed.map((row) => [
    String(row.line),
    describeRowResult(row, header.settings.scale),
    ...excerptCells(row),
  ]);
  const failures = rows.filter(({ pass }) => pass === false).length;
  return [
    title(`JudgeLens: ${header.dataset}`),
    answer(describeResult(model)),
    paragraphs(describeReach(model, overview), model.target?.line, describeEarlyEnd(overview)),
    offlineNotice(header.settings.judge.model),
    classResults(model),
    criteriaResults(model, summary),
    modelResults(model, summary, byModel),
    tagResults(model),
    warningsAndBias(overview),
    ofSomeRows(
      section(
        "Failed rows",
        table(["Line", "Result", "Input", "Answer", "Why"], failedCells, failures),
      ),
    ),
    errors(rows),
    setUp({ Value: header }),
    reproduce([commandFor("run", header)], header),
  ].flat();
}

export function excerptCells({ input, output = NO_VALUE, reason }: RowExcerpt): string[] {
  return [input, output, reason];
}

export function describeResult(model: RunModel): string {
  const { score, passRate, contender } = model;
  if (!score || !passRate) return "No row was scored";
  if (model.classification) {
    const { accuracy, macroF1 } = model.classification;
    return joined([
      `Accuracy ${withRange(accuracy)}`,
      `Macro F1 ${withRange(macroF1)}`,
      passRate.text !== accuracy.text && `${passRate.text} pass`,
    ]);
  }
  const range = score.range ? `95% interval ${score.range}` : "one row";
  return joined([
    `${describeScore(model, score)} (${range})`,
    !contender && !model.isPassRate && `${passRate.text} pass`,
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

function classResults({ classification }: RunModel): Block[] {
  if (!classification) return [];
  const { classes, confusions, unknown } = classification;
  const cells = confusions.map((cell) => [
    cell.expected,
    cell.actual ?? `(${NO_KNOWN_CLASS})`,
    formatCount(cell.rows),
  ]);
  return [
    section(
      "Classes, the weakest first",
      paragraphs(unknown),
      withBars(
        table(CLASS_COLUMNS, classes.map(classCells)),
        3,
        classes.map(({ f1 }) => f1),
      ),
    ),
    section("Most common confusions", table(["Expected", "Got", "Rows"], cells)),
  ].flat();
}

function criteriaResults({ criteria, metrics }: RunModel, { checks }: RunSummary): Block[] {
  const ofCriteria = criteria.flatMap(({ measure, scale }) =>
    measure ? { ...measure, name: measure.name + (scale.binary ? " (pass rate)" : "") } : [],
  );
  const measures = [...ofCriteria, ...metrics];
  const cells = measures.map(({ name, mean, rows }) => [name, withRange(mean), formatCount(rows)]);
  const failures = checks?.failures.map(({ name, rows }) => [name, formatCount(rows)]);
  return section(
    "Results",
    withBars(
      table(["Criterion or metric", MEAN, "Rows"], cells),
      1,
      measures.map(({ mean }) => mean),
    ),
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

function tagResults({ tags, isPassRate }: RunModel): Block[] {
  const figures = isPassRate ? ["Pass rate (95% interval)"] : [MEAN, "Pass"];
  const cells = tags.map(({ tag, score, passRate, scored }) => [
    tag,
    cell(score),
    ...(isPassRate ? [] : [passRate ?? NO_VALUE]),
    scored,
  ]);
  return section(
    "By tag",
    withBars(
      table(["Tag", ...figures, "Scored"], cells),
      1,
      tags.map(({ score }) => score),
    ),
  );
}

function cell(figure: Figure | undefined): string {
  return figure ? withRange(figure) : NO_VALUE;
}

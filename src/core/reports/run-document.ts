import { describeCandidate } from "../modes/ranking/wording";
import type { RowSummary, RunOverview } from "../runs/view";
import { formatScore, WINNER_TITLES } from "../runs/wording";
import type { Scale } from "../scale";
import { excerpt } from "../text";
import { runModel } from "../view-models/run";
import { answer, type Block, NO_VALUE, paragraphs, section, table, title } from "./document";
import {
  criteriaResults,
  describeReach,
  describeResult,
  modelResults,
  tagResults,
} from "./run-results";
import { describeEarlyEnd, errors, offlineNotice, warningsAndBias } from "./run-trouble";
import { commandFor, reproduce, setUp } from "./set-up";

export const LONGEST_REASON = 300;

export interface ReportedRun {
  overview: RunOverview;
  /** In file order. */
  rows: RowSummary[];
  /** The worst of the rows that failed. */
  failed: (RowSummary & { reason: string })[];
  byModel: Map<string, RowSummary[]>;
}

export function runDocument({ overview, rows, failed, byModel }: ReportedRun): Block[] {
  const { header, summary } = overview;
  const model = runModel(overview);
  const failedCells = failed.map((row) => [
    String(row.line),
    describeRowResult(row, header.settings.scale),
    row.preview,
    excerpt(row.reason, LONGEST_REASON),
  ]);
  const failures = rows.filter(({ pass }) => pass === false).length;
  return [
    title(`JudgeLens: ${header.dataset}`),
    answer(describeResult(model)),
    paragraphs(describeReach(model, overview), describeEarlyEnd(overview)),
    offlineNotice(header.settings.judge.model),
    criteriaResults(model, summary),
    modelResults(model, summary, byModel),
    tagResults(model),
    warningsAndBias(overview),
    section("Failed rows", table(["Line", "Result", "Input", "Why"], failedCells, failures)),
    errors(rows),
    setUp({ Value: header }),
    reproduce([commandFor("run", header, header.dataset)], header),
  ].flat();
}

export function describeRowResult({ place, winner, score }: RowSummary, scale: Scale): string {
  if (place) return describeCandidate(place);
  if (winner) return WINNER_TITLES[winner];
  return score === null ? NO_VALUE : formatScore(score, scale);
}

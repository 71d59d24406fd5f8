import type { Comparison, MovedRow } from "../compare/comparison";
import { describeUnpaired, formatRowMove } from "../compare/wording";
import type { RunHeader } from "../runs/run";
import { formatCount } from "../runs/wording";
import { type ChangeRow, comparisonModel } from "../view-models/comparison";
import type { RowExcerpt } from "../view-models/row-excerpt";
import { runModel } from "../view-models/run";
import {
  answer,
  type Bar,
  type Block,
  ofSomeRows,
  paragraphs,
  section,
  table,
  title,
  withBars,
} from "./document";
import { describeReach, excerptCells, modelResults, type ReportedRun } from "./run-document";
import { describeEarlyEnd, errors, offlineNotice, warningsAndBias } from "./run-trouble";
import { commandFor, reproduce, setUp } from "./set-up";

export interface ReportedComparison {
  comparison: Comparison;
  base: RunHeader;
  next: Omit<ReportedRun, "failed">;
  /** The rows that moved most, each with the new run's texts. */
  moved: (MovedRow & RowExcerpt)[];
}

export function comparisonDocument({ comparison, base, next, moved }: ReportedComparison): Block[] {
  const { overview } = next;
  const { header } = overview;
  const run = runModel(overview);
  const {
    headline,
    rowUnit,
    doubt,
    stop,
    pairing,
    warnings,
    score,
    measures,
    target,
    tags,
    classes,
  } = comparisonModel(comparison, header.settings);
  const movedCells = moved.map((row) => [
    String(row.line),
    formatRowMove(row, rowUnit),
    ...excerptCells(row),
  ]);
  const unpaired = comparison.unpaired.map((row) => [
    String(row.line),
    row.preview,
    describeUnpaired(row),
  ]);
  const commands = [
    `judgelens report ${header.runId} --against ${base.runId}`,
    commandFor("run", header),
  ];
  return [
    title(`JudgeLens: ${header.dataset}`),
    answer(headline),
    paragraphs(doubt, stop, pairing),
    paragraphs(`New run: ${describeReach(run, overview)}`, describeEarlyEnd(overview)),
    offlineNotice(header.settings.judge.model),
    section("Results", changeTable("Measure", [score ?? [], measures, target].flat())),
    modelResults(run, overview.summary, next.byModel),
    section("Classes that moved", changeTable("Class", classes)),
    section("By tag", changeTable("Tag", tags)),
    warningsAndBias(overview, warnings),
    ofSomeRows(
      section(
        "Rows that moved",
        table(
          ["Line", "Score", "Input", "Answer, now", "Why, now"],
          movedCells,
          comparison.moved.length,
        ),
      ),
    ),
    ofSomeRows(section("Rows not compared", table(["Line", "Input", "Why"], unpaired))),
    errors(next.rows),
    setUp({ "Base run": base, "New run": header }),
    reproduce(commands, header),
  ].flat();
}

function changeTable(noun: string, changes: ChangeRow[]): Block[] {
  const cells = changes.map(({ name, move, change, rows }) => [
    name,
    move,
    change,
    formatCount(rows),
  ]);
  // No change is the middle of a bar, and a change of the whole scale is its end.
  const place = (delta: number): number => (1 + delta) / 2;
  const bars = changes.map(
    ({ shift }): Bar | undefined =>
      shift && {
        from: place(0),
        mark: place(0),
        value: place(shift.delta),
        interval: shift.interval && [place(shift.interval[0]), place(shift.interval[1])],
      },
  );
  return withBars(table([noun, "Base → new", "Change (95% interval)", "Rows"], cells), 2, bars);
}

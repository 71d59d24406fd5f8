import type { Change, Comparison, MovedRow } from "../compare/comparison";
import {
  describeChange,
  describeDoubt,
  describePairing,
  describeStop,
  describeUnpaired,
  formatChange,
  formatMove,
  type Unit,
  unitOf,
} from "../compare/wording";
import { titledMetrics } from "../metrics/metrics";
import { MODES } from "../modes/modes";
import type { RunHeader } from "../runs/run";
import { formatCount } from "../runs/wording";
import { excerpt } from "../text";
import { answer, type Block, paragraphs, section, table, title } from "./document";
import { LONGEST_REASON, type ReportedRun } from "./run-document";
import { describeReach, modelResults } from "./run-results";
import { describeEarlyEnd, errors, offlineNotice, warningsAndBias } from "./run-trouble";
import { commandFor, reproduce, setUp } from "./set-up";

const METRIC_SCALE = { min: 0, max: 1 };
const CHANGE_COLUMNS = ["Base → new", "Change (95% interval)", "Rows"];

export interface ReportedComparison {
  comparison: Comparison;
  base: RunHeader;
  next: Omit<ReportedRun, "failed">;
  /** The rows that moved most, each with the new run's reason. */
  moved: (MovedRow & { reason: string })[];
}

export function comparisonDocument({ comparison, base, next, moved }: ReportedComparison): Block[] {
  const { overview } = next;
  const { header } = overview;
  const unit = unitOf(MODES[comparison.settings.mode], comparison.settings.scale);
  const warnings = comparison.warnings.map(({ message }) => message);
  const tags = comparison.tags.map((change) => changeCells(change.tag, change, unit));
  const movedCells = moved.map((row) => [
    String(row.line),
    formatMove(row, unit) + (row.now ? `, now ${row.now}` : ""),
    row.preview,
    excerpt(row.reason, LONGEST_REASON),
  ]);
  const unpaired = comparison.unpaired.map((row) => [
    String(row.line),
    row.preview,
    describeUnpaired(row),
  ]);
  const commands = [
    `judgelens report ${header.runId} --against ${base.runId}`,
    commandFor("run", header, header.dataset),
  ];
  return [
    title(`JudgeLens: ${header.dataset}`),
    answer(describeChange(comparison, MODES[comparison.settings.mode])),
    paragraphs(describeDoubt(comparison), describeStop(comparison), describePairing(comparison)),
    paragraphs(`New run: ${describeReach(overview)}`, describeEarlyEnd(overview)),
    offlineNotice(header.settings.judge.model),
    section("Results", table(["Measure", ...CHANGE_COLUMNS], measures(comparison, header))),
    modelResults(overview, next.byModel),
    section("By tag", table(["Tag", ...CHANGE_COLUMNS], tags)),
    warningsAndBias(overview, warnings),
    section(
      "Rows that moved",
      table(["Line", "Score", "Input", "Why, now"], movedCells, comparison.moved.length),
    ),
    section("Rows not compared", table(["Line", "Input", "Why"], unpaired)),
    errors(next.rows),
    setUp({ "Base run": base, "New run": header }),
    reproduce(commands, header),
  ].flat();
}

function measures(comparison: Comparison, { settings }: RunHeader): string[][] {
  const { before, after, delta, interval, paired, passRate, criteria, metrics } = comparison;
  if (before === null || after === null || delta === null) return [];
  return [
    changeCells(
      "Score",
      { before, after, delta, interval, rows: paired },
      unitOf(MODES[settings.mode], settings.scale),
    ),
    ...(passRate ? [changeCells("Pass rate", passRate, "share")] : []),
    ...Object.entries(criteria).map(([name, change]) => {
      const { scale } = settings.criteria.find((criterion) => criterion.name === name) ?? settings;
      return changeCells(name, change, unitOf(MODES[settings.mode], scale));
    }),
    ...titledMetrics(metrics).map(([name, change]) => changeCells(name, change, METRIC_SCALE)),
  ];
}

function changeCells(name: string, change: Change, unit: Unit): string[] {
  return [name, formatMove(change, unit), formatChange(change, unit), formatCount(change.rows)];
}

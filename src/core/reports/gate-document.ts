import type { GateReport, Measure, Stage } from "../gate/report";
import {
  describeTest,
  formatMeasure,
  shownStatus,
  STAGE_TITLES,
  STATUS_TITLES,
} from "../gate/wording";
import type { RowSummary, RunOverview } from "../runs/view";
import { formatCount, plural } from "../runs/wording";
import { excerpt } from "../text";
import { SHORT, withErrorAsReason } from "../view-models/row-excerpt";
import { workflowCommand } from "./annotations";
import {
  answer,
  type Block,
  joined,
  list,
  NO_VALUE,
  paragraphs,
  section,
  table,
  title,
} from "./document";
import { JUNIT_END, junitCase, junitStart } from "./junit";
import { errors, offlineNotice, warningsAndBias } from "./run-trouble";
import { commandFor, reproduce, setUp } from "./set-up";

const MEASURE_COLUMNS = ["Measure", "Result", "Mean", "Floor", "Baseline → now", "Test"];

interface ReportedGate {
  report: GateReport;
  /** The gate's run. Its means are never shown, as it may hold a targeted sample. */
  overview: RunOverview;
  /** In file order. */
  rows: RowSummary[];
  /** The suite, or else the dataset, from the folder that holds the store. */
  file: string;
}

export function gateDocument({ report, overview, rows, file }: ReportedGate): Block[] {
  const { header } = overview;
  const { allowed } = report.coverage;
  const allowance = allowed > 0 ? ` --allow-missing ${allowed}` : "";
  const stages = report.stages.map((stage) => [
    STAGE_TITLES[stage.name],
    STATUS_TITLES[shownStatus(stage)],
    stage.reasons[0] ?? "",
  ]);
  return [
    title(`JudgeLens gate: ${file}`),
    answer(report.headline),
    paragraphs(describeGateCoverage(report)),
    offlineNotice(report.judge),
    table(["Stage", "Result", "Why"], stages),
    ...report.stages.map(stageDetail),
    warningsAndBias(overview, report.notices),
    errors(rows),
    section("Baseline", paragraphs(describeBaseline(report))),
    setUp({ Value: header }),
    reproduce([commandFor("gate", header, file) + allowance], header),
  ].flat();
}

function describeGateCoverage({ coverage }: GateReport): string {
  const { dataset, rows, sample, errors, missing, allowed } = coverage;
  return joined([
    `${formatCount(rows)} of ${plural(dataset, "row")}`,
    sample !== null && `a sample with seed ${sample.seed}`,
    errors > 0 && plural(errors, "error"),
    missing > 0 && `${formatCount(missing)} missing`,
    errors + missing > 0 && `${formatCount(allowed)} allowed`,
  ]);
}

function describeBaseline({ baseline, coverage: { added, changed } }: GateReport): string {
  if (!baseline) return "There is none. Set one with judgelens baseline, and commit it.";
  const since = `Since then: ${plural(added, "row")} added, ${formatCount(changed)} changed.`;
  return `${baseline.file} holds ${plural(baseline.rows, "row")}. ${since}`;
}

function stageDetail(stage: Stage): Block[] {
  const { name, reasons, notes, measures, rows, moreRows, targeted } = stage;
  const listed = rows.map(withErrorAsReason);
  const cells = listed.map(({ id, line, preview, message, input = preview, output, reason }) => [
    line === null ? NO_VALUE : String(line),
    excerpt(message, SHORT.reason),
    input || id,
    output ?? NO_VALUE,
    reason ?? NO_VALUE,
  ]);
  return section(
    STAGE_TITLES[name],
    paragraphs(
      targeted &&
        `These figures cover the ${formatCount(targeted.rows)} most uncertain of ${plural(targeted.of, "row")}, and not the dataset.`,
    ),
    list([...reasons.slice(1), ...notes]),
    table(MEASURE_COLUMNS, measures.map(measureCells)),
    table(["Line", "What happened", "Input", "Answer", "Why"], cells, rows.length + moreRows),
  );
}

function measureCells(measure: Measure): string[] {
  const { noise, mean, rows, floor, change } = measure;
  const shown = (value: number): string => formatMeasure(value, measure);
  const { rowsToSettle = null } = change ?? {};
  const test = [
    ...(change ? describeTest(change) : []),
    !noise && rowsToSettle !== null && `about ${plural(rowsToSettle, "row")} would settle it`,
  ];
  return [
    measure.title,
    STATUS_TITLES[shownStatus(measure)],
    mean === null ? NO_VALUE : `${shown(mean)} on ${plural(rows, "row")}`,
    floor === null ? NO_VALUE : shown(floor),
    change
      ? `${shown(change.before)} → ${shown(change.after)} on ${plural(change.paired, "row")}`
      : NO_VALUE,
    joined(test, ", ") || NO_VALUE,
  ];
}

export interface GateForms {
  document: Block[];
  junit: string;
  annotations: string[];
}

/**
 * A gate that came to no result is reported too, or its last report would stand, and may be green.
 * `file` is the suite, or else the dataset. `why` may have several lines.
 */
export function undecidedGate(why: string, file: string): GateForms {
  const headline = "Gate failed. It could not be decided.";
  const details = why.split("\n");
  const testCase = junitCase(file, file, {
    name: "Gate",
    problem: "error",
    message: headline,
    details,
  });
  const message = `${headline} ${why}`;
  return {
    document: [title(`JudgeLens gate: ${file}`), answer(headline), list(details)].flat(),
    junit: junitStart(file, ["error"]) + testCase + JUNIT_END,
    annotations: [workflowCommand({ level: "error", title: "JudgeLens gate", message })],
  };
}

// Runs and gates as test cases.

import type { GateReport, StageStatus } from "../gate/report";
import { describeMeasure, STAGE_TITLES } from "../gate/wording";
import { mainReason } from "../runs/main-reason";
import type { RowDetail, RowSummary, RunOverview } from "../runs/view";
import { plural } from "../runs/wording";
import type { Scale } from "../scale";
import { joined } from "./document";
import { JUNIT_END, junitCase, junitStart, type Problem, type TestCase } from "./junit";
import { describeRowResult } from "./run-document";
import { describeEarlyEnd } from "./run-trouble";

export function problemOfRow({ status, pass }: RowSummary): Problem | undefined {
  if (status === "scored") return pass ? undefined : "failure";
  return status === "error" ? "error" : "skipped";
}

/** Named by its id, so that a CI server follows it from build to build. */
export function rowCase({ summary, records: [{ outcome }] }: RowDetail, scale: Scale): TestCase {
  const { id, line, preview, message = "" } = summary;
  const testCase = { name: id, line, problem: problemOfRow(summary), message };
  const input = `Input: ${preview}`;
  if (outcome.status !== "scored") return { ...testCase, details: [input] };
  const result = describeRowResult(summary, scale);
  const reason = mainReason(outcome.verdict, summary);
  const others = Object.entries(outcome.verdict.criteria)
    .map(([name, criterion]) => `${name}: ${criterion.reason}`)
    .filter((other) => other !== reason);
  return { ...testCase, message: joined([result, reason]), details: [input, ...others] };
}

/** A run that left rows out must not read as green. */
export function earlyEndCases(overview: RunOverview): TestCase[] {
  const reason = describeEarlyEnd(overview);
  if (reason === undefined) return [];
  const message = `${reason} It skipped ${plural(overview.summary.skipped, "row")}.`;
  return [{ name: "The run finishes", problem: "error", message }];
}

/** A case for the gate, each stage and each measure. Some case fails exactly if the gate does. */
export function gateJunit(report: GateReport, suite: string): string {
  const failure = report.passed ? undefined : "failure";
  const problems: Record<StageStatus, Problem | undefined> = {
    passed: undefined,
    failed: failure,
    inconclusive: report.status === "inconclusive" ? (failure ?? "skipped") : "skipped",
    skipped: "skipped",
  };
  const cases: TestCase[] = [
    { name: "Gate", problem: failure, message: report.headline, details: report.notices },
  ];
  for (const { name, status, reasons, notes, measures, rows, moreRows } of report.stages) {
    const stage = STAGE_TITLES[name];
    const lines = rows.map(({ id, line, preview, message }) =>
      joined([line === null ? id : `Line ${line}`, preview, message]),
    );
    const details = [...notes, ...lines, ...(moreRows > 0 ? [`And ${moreRows} more.`] : [])];
    cases.push({ name: stage, problem: problems[status], message: reasons.join(" "), details });
    for (const measure of measures) {
      const message = describeMeasure(measure);
      cases.push({
        name: `${stage}: ${measure.title}`,
        problem: problems[measure.status],
        message,
      });
    }
  }
  const start = junitStart(
    suite,
    cases.map(({ problem }) => problem),
  );
  const body = cases.map((testCase) => junitCase(suite, report.dataset, testCase));
  return start + body.join("") + JUNIT_END;
}

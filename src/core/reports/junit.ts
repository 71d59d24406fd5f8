// JUnit XML, in the part of the format that Jenkins, GitLab and GitHub's reporters all read.
import { masked } from "../checks/check-name";
import type { GateReport, StageStatus } from "../gate/report";
import { describeMeasure, STAGE_TITLES } from "../gate/wording";
import type { RowDetail, RowSummary, RunOverview } from "../runs/view";
import { plural } from "../runs/wording";
import type { JudgingSettings } from "../suite/settings";
import { describeRowResult, reasonOf } from "../view-models/row";
import { excerptRow, forbiddenIn, labelledTexts, LONG, SHORT } from "../view-models/row-excerpt";
import { joined } from "./document";
import { inertInLog } from "./log-text";
import { describeEarlyEnd } from "./run-trouble";

export type Problem = "failure" | "error" | "skipped";

interface TestCase {
  name: string;
  /** Absent if it passed. */
  problem?: Problem;
  message: string;
  details?: string[];
  line?: number;
}

const SUITE_END = "  </testsuite>\n";
export const JUNIT_END = `${SUITE_END}</testsuites>\n`;

/** XML 1.0 cannot hold most of these, even as references. */
const NOT_XML = /[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu;

/** `problems` has an entry for each case that will follow. */
export function junitStart(suite: string, problems: (Problem | undefined)[]): string {
  return documentStart(problems) + suiteStart(suite, problems);
}

function documentStart(problems: (Problem | undefined)[]): string {
  const { skipped, ...totals } = totalsOf(problems);
  return `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites${attributes({ name: "JudgeLens", ...totals })}>\n`;
}

function suiteStart(name: string, problems: (Problem | undefined)[]): string {
  return `  <testsuite${attributes({ name, ...totalsOf(problems) })}>\n`;
}

function totalsOf(problems: (Problem | undefined)[]): Record<string, number> {
  const count = (kind: Problem): number => problems.filter((problem) => problem === kind).length;
  return {
    tests: problems.length,
    failures: count("failure"),
    errors: count("error"),
    skipped: count("skipped"),
  };
}

export interface TestSuite {
  name: string;
  file: string;
  cases: TestCase[];
}

export function junitOf(suites: TestSuite[]): string {
  const problemsOf = ({ cases }: TestSuite): (Problem | undefined)[] =>
    cases.map(({ problem }) => problem);
  const parts = suites.flatMap((suite) => [
    suiteStart(suite.name, problemsOf(suite)),
    ...suite.cases.map((testCase) => junitCase(suite.name, suite.file, testCase)),
    SUITE_END,
  ]);
  return `${documentStart(suites.flatMap(problemsOf))}${parts.join("")}</testsuites>\n`;
}

export function junitCase(suite: string, file: string, testCase: TestCase): string {
  const { name, problem, message, details = [], line } = testCase;
  // Jenkins and GitLab attach the file that a test's output names in this way.
  const text = escaped(
    [message, ...details].join("\n").replaceAll("[[ATTACHMENT", "[ [ATTACHMENT"),
  );
  const body = problem
    ? `<${problem}${attributes({ message })}>${text}</${problem}>`
    : `<system-out>${text}</system-out>`;
  const start = `<testcase${attributes({ classname: suite, name, file, line })}>`;
  return `    ${start}\n      ${body}\n    </testcase>\n`;
}

function attributes(values: Record<string, string | number | undefined>): string {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => ` ${name}="${escaped(String(value).replace(/\s+/g, " "))}"`)
    .join("");
}

function escaped(text: string): string {
  return inertInLog(text.replace(/\r\n?/g, "\n").replace(NOT_XML, "\ufffd"))
    .replaceAll("&", "&amp;")
    .replaceAll("<", "&lt;")
    .replaceAll(">", "&gt;")
    .replaceAll('"', "&quot;");
}

export function problemOfRow({ status, pass }: RowSummary): Problem | undefined {
  if (status === "scored") return pass ? undefined : "failure";
  return status === "error" ? "error" : "skipped";
}

/** Named by its id, so that a CI server follows it from build to build. */
export function rowCase(
  { summary, records: [record] }: RowDetail,
  settings: JudgingSettings,
): TestCase {
  const { id, line, message = "" } = summary;
  const { outcome } = record;
  const problem = problemOfRow(summary);
  const lengths = { ...(problem ? LONG : SHORT), reason: LONG.reason };
  const { reason, ...texts } = excerptRow(record, settings, lengths);
  const testCase = { name: id, line, problem, message, details: labelledTexts(texts) };
  if (outcome.status !== "scored") return testCase;
  const whole = reasonOf(record);
  const others = Object.entries(outcome.verdict.criteria)
    .map(([name, criterion]) => `${name}: ${criterion.reason}`)
    .filter((other) => other !== whole)
    .map((other) => masked(other, forbiddenIn(record, settings)));
  return {
    ...testCase,
    message: joined([describeRowResult(summary, settings.scale), reason]),
    details: [...testCase.details, ...others],
  };
}

/** A run that left rows out must not read as green. */
export function earlyEndCases(overview: RunOverview): TestCase[] {
  const reason = describeEarlyEnd(overview);
  if (reason === undefined) return [];
  const message = `${reason} It skipped ${plural(overview.summary.skipped, "row")}.`;
  return [{ name: "The run finishes", problem: "error", message }];
}

export function gateJunit(report: GateReport, suite: string): string {
  return junitOf([{ name: suite, file: report.dataset, cases: gateCases(report) }]);
}

/** A case for the gate, each stage and each measure. Some case fails exactly if the gate does. */
export function gateCases(report: GateReport): TestCase[] {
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
    const lines = rows.flatMap(({ id, line, preview, message, input = preview, ...texts }) => [
      joined([line === null ? id : `Line ${line}`, input, message]),
      ...labelledTexts(texts).map((text) => `  ${text}`),
    ]);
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
  return cases;
}

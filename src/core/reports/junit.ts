// JUnit XML, in the part of the format that Jenkins, GitLab and GitHub's reporters all read.

import { inertInLog } from "./log-text";

export type Problem = "failure" | "error" | "skipped";

export interface TestCase {
  name: string;
  /** Absent if it passed. */
  problem?: Problem;
  message: string;
  details?: string[];
  line?: number;
}

export const JUNIT_END = "  </testsuite>\n</testsuites>\n";

/** XML 1.0 cannot hold most of these, even as references. */
const NOT_XML = /[^\P{Cc}\t\n]|[\p{Cs}\ufffe\uffff]/gu;

/** `problems` has an entry for each case that will follow. */
export function junitStart(suite: string, problems: (Problem | undefined)[]): string {
  const count = (kind: Problem): number => problems.filter((problem) => problem === kind).length;
  const totals = { tests: problems.length, failures: count("failure"), errors: count("error") };
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites${attributes({ name: "JudgeLens", ...totals })}>`,
    `  <testsuite${attributes({ name: suite, ...totals, skipped: count("skipped") })}>\n`,
  ].join("\n");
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

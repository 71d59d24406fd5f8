import type { CheckResult } from "../../checks/check";
import type { RowContent } from "../../datasets/row";
import { alignCalls } from "./align";
import { type Call, callsOf } from "./calls";
import {
  type AgentFault,
  type AgentFindings,
  type CallDiff,
  describeFault,
  type TrajectoryFinding,
} from "./findings";
import { AGENT_CHECKS, type AgentSettings } from "./suite-keys";
import { TRACE_CHECKS } from "./trace-checks";
import { firstFew, quoteTool } from "./wording";

const SUCCESS = {
  exact: "Exactly the expected calls were made.",
  "in-order": "The expected calls were made, in order.",
  "any-order": "The expected calls were made.",
};

interface Review {
  /** Of the checks that apply to the row and can fail it. */
  results: CheckResult[];
  /** What the checks that only warn have found. */
  notes: string[];
  findings: AgentFindings;
}

/** All that can be said of a trace without a model. */
export function reviewTrace(row: RowContent, settings: AgentSettings = {}): Review {
  const { checks: levels = {}, maxSteps } = settings;
  const calls = callsOf(row.steps);
  const trajectory =
    levels.trajectory === "off" ? undefined : matchTrajectory(row, calls, settings);
  const results: CheckResult[] = [];
  const notes: string[] = [];
  const faults: AgentFault[] = [];

  for (const check of AGENT_CHECKS) {
    const { name, level: usualLevel, find } = TRACE_CHECKS[check];
    const chosenLevel = levels[check] ?? usualLevel;
    if (chosenLevel === "off") continue;
    const found = find({ row, calls, maxSteps, trajectory });
    if (!found) continue;
    if (found.length === 0) {
      if (chosenLevel === "fail") results.push({ name, pass: true });
      continue;
    }
    const forgiven = levels[check] === undefined && found.every(({ recovered }) => recovered);
    const level = forgiven ? "warn" : chosenLevel;
    const reason = firstFew(found.map(describeFault));
    if (level === "fail") results.push({ name, pass: false, reason });
    else notes.push(reason);
    for (const { step, message } of found) faults.push({ check, level, step, message });
  }
  return { results, notes, findings: { mode: "agent", faults, trajectory } };
}

/** Undefined unless the row names the calls that it expects. An empty list expects none. */
function matchTrajectory(
  row: RowContent,
  calls: Call[],
  { match = "in-order", matchArguments = true }: AgentSettings,
): TrajectoryFinding | undefined {
  const expected = callsOf(row.expected_steps);
  const expectsNone = row.expected_steps?.length === 0;
  if (expected.length === 0 && !expectsNone) return undefined;

  const ordered = match !== "any-order";
  const diff = alignCalls(expected, calls, { ordered, withArguments: matchArguments });
  const allowsExtra = match !== "exact" && !expectsNone;
  const wrong = diff.filter(({ kind }) => kind !== "matched" && !(kind === "extra" && allowsExtra));
  const matches = wrong.length === 0;
  const success = expectsNone ? "No call was expected, and none was made." : SUCCESS[match];
  const reason = matches ? success : firstFew(wrong.map((line) => describeLine(line, row)));
  return { match, matchArguments, matches, reason, diff };
}

function describeLine({ kind, step, expected }: CallDiff, row: RowContent): string {
  if (kind === "missing") {
    return `Expected step ${expected}, ${quoteTool(row.expected_steps?.[expected - 1]?.tool)}, is missing.`;
  }
  const call = `Step ${step} calls ${quoteTool(row.steps?.[step - 1]?.tool)}`;
  if (kind === "extra") return `${call}, which was not expected.`;
  return kind === "out-of-order" ? `${call} out of order.` : `${call} with other arguments.`;
}

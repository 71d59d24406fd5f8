import type { RowContent } from "../../datasets/row";
import { alignCalls } from "./align";
import { type Call, callsOf } from "./calls";
import type { CallDiff, TrajectoryFinding } from "./findings";
import type { AgentSettings } from "./suite-keys";
import { firstFew, quoteTool } from "./wording";

const SUCCESS = {
  exact: "Exactly the expected calls were made.",
  "in-order": "The expected calls were made, in order.",
  "any-order": "The expected calls were made.",
};

/** Undefined unless the row names the calls that it expects. An empty list expects none. */
export function matchTrajectory(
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

import type { Verdict } from "./verdict";
import type { RowSummary } from "./view";

/** What best explains a verdict in one line: a failed check, else the weakest criterion. */
export function mainReason(
  { criteria, feedback = "", findings }: Verdict,
  { failedChecks = [] }: Pick<RowSummary, "failedChecks">,
): string {
  const [weakest] = Object.entries(criteria).sort(([, one], [, other]) => one.score - other.score);
  // A mode with findings sums them up in its feedback.
  const summedUp = failedChecks.length > 0 || findings !== undefined;
  if (!weakest || (summedUp && feedback !== "")) return feedback;
  const [name, { reason }] = weakest;
  return `${name}: ${reason}`;
}

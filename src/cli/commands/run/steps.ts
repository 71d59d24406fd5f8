// What comes before and after the judging, for one run or for several.

import { describeEstimate, type Estimate } from "../../../app/run/estimate";
import type { RunOptions } from "../../../app/run/live-run";
import { estimateVariants } from "../../../app/variants";
import type { RunOverview } from "../../../core/runs/view";
import { EXIT, type ExitCode } from "../../exit-codes";
import type { RunFlags } from "../../flags/run-flags";
import { confirm, isInteractive, tell, tellOnce } from "../../output/terminal";

export function approveSpending(runs: RunOptions[], flags: RunFlags): Promise<boolean> {
  const cached = flags.cache ? runs[0]?.workspace : undefined;
  return approveEstimate(() => estimateVariants(runs, cached), flags);
}

/** A script is never asked. */
export async function approveEstimate(
  estimateOf: () => Promise<Estimate | undefined>,
  flags: RunFlags,
): Promise<boolean> {
  if (flags.yes || !isInteractive()) return true;
  const estimate = await estimateOf();
  if (!estimate || estimate.calls <= flags.confirmAbove) return true;
  const approved = await confirm(`This run makes ${describeEstimate(estimate)}. Go ahead?`);
  if (!approved) tell("Nothing was judged.");
  return approved;
}

export function interruption(): AbortSignal {
  const interrupt = new AbortController();
  // Once only, so that a second Ctrl+C ends the process as usual.
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK"])
    process.once(name, () => interrupt.abort());
  return interrupt.signal;
}

export function conclude(runs: RunOverview[]): ExitCode {
  for (const { error, notices, header } of runs) {
    notices.filter((notice) => !header.notices.includes(notice)).forEach(tellOnce);
    const which = runs.length > 1 ? ` of ${header.subject?.variant ?? ""}` : "";
    if (error) tell(`The run${which} stopped. ${error.message}`);
  }
  if (runs.some(({ state }) => state === "cancelled")) {
    tell("Cancelled. Run again to go on from here.");
    return EXIT.interrupted;
  }
  return runs.some(({ error, summary }) => error ?? summary.errors > 0) ? EXIT.failed : EXIT.done;
}

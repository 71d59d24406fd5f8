import type { RunOverview, RunState, RunSummary } from "./view";

type Counts = Pick<RunSummary, "scored" | "errors">;

/** One row in error is borne even in a small dataset, as it may be one that always fails. */
const MOST_ERRORS = { rows: 1, share: 0.25 };

/** Whether so many of the rows that it reached are in error that its scores stand for nothing. */
export function hasFailed({ scored, errors }: Counts): boolean {
  if (scored === 0) return errors > 0;
  return errors > Math.max(MOST_ERRORS.rows, MOST_ERRORS.share * (scored + errors));
}

/** Whether a run judged all of its dataset and has not failed, so that it can be a base. */
export function isWhole(run: Counts & { state: RunState; selection: boolean }): boolean {
  return run.state === "complete" && !run.selection && !hasFailed(run);
}

export function isWholeRun({ header: { selection }, state, summary }: RunOverview): boolean {
  return isWhole({ ...summary, state, selection });
}

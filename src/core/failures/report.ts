// A run's failures and their change between runs, as `--json` and the library publish them.

import type { RowError } from "../runs/verdict";
import type { Spending } from "../spending/amounts";
import type { FailureCount, FailureGroup } from "./groups";

export const FAILURES_FORMAT = 1;

export interface RunFailures {
  runId: string;
  /** Whether the run's line of history has kept modes. */
  named: boolean;
  failed: number;
  /** Rows in error, which are in no mode. */
  errors: number;
  /** The largest first, and other last. */
  modes: FailureGroup[];
  unsorted: string[];
  /** Failed rows that the dataset has changed since. They are in no mode. */
  edited: string[];
  /** How many rows the estimates rest on. */
  sample: number;
}

export interface FailuresReport extends RunFailures {
  format: typeof FAILURES_FORMAT;
  state: "complete" | "cancelled" | "stopped";
  error: RowError | null;
  spending: Spending;
  notices: string[];
}

export interface FailureChange extends Pick<FailureGroup, "id" | "name" | "definition"> {
  /** Both give the ids that the rows have in the new run. */
  before: FailureCount;
  after: FailureCount;
}

export interface FailureChanges {
  /** The rows that both runs scored. No other row is counted. */
  paired: number;
  modes: FailureChange[];
  /** How many of each run's failed rows among them are yet to be sorted. */
  unsorted: { before: number; after: number };
}

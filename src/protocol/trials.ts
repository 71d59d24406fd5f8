// What the panel's page needs to audit the judge and to check its consistency.

import type { ProbeReport } from "../core/trials/audit";
import type { TrialKind, TrialProgress } from "../core/trials/trial";

export type { TrialKind, TrialProgress };
export { describeProgress, FINDING_TITLES, PROBE_TITLES } from "../core/trials/wording";

/** A dataset has one trial at a time. */
export type TrialActivity = { kind: TrialKind } & (
  | { phase: "planning" }
  | { phase: "planned"; rows: number; available: number; offer: string }
  | { phase: "running"; progress?: TrialProgress }
);

export interface TriedRow {
  id: string;
  line: number;
  input: string;
  /** What the judge said each time. */
  readings: string;
  reason?: string;
}

export interface TriedRows {
  count: number;
  /** The first of them. */
  rows: TriedRow[];
}

export interface ShownTrial {
  headline: string;
  /** When it ran, and what it spent. */
  facts: string;
  warnings: string[];
  remarks: string[];
}

export interface ShownProbe extends Pick<ProbeReport, "probe" | "finding"> {
  text: string;
  faults: TriedRows;
}

export interface ShownTrials {
  audit?: ShownTrial & { probes: ShownProbe[] };
  consistency?: ShownTrial & { flaky: TriedRows; steady: TriedRows };
}

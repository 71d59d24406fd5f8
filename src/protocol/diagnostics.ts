// What the panel's page needs to audit the judge and to check its consistency.

import type { Progress } from "../core/runs/progress";
import type { ProbeReport } from "../core/trust/diagnostics/audit";
import type { DiagnosticKind } from "../core/trust/diagnostics/diagnostic";

export type { DiagnosticKind, Progress };
export { describeProgress, FINDING_TITLES, PROBE_TITLES } from "../core/trust/diagnostics/titles";

/** A dataset has one diagnostic at a time. */
export type DiagnosticActivity = { kind: DiagnosticKind } & (
  | { phase: "planning" }
  | { phase: "planned"; rows: number; available: number; offer: string }
  | { phase: "running"; progress?: Progress }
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

export interface ShownDiagnostic {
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

export interface ShownDiagnostics {
  audit?: ShownDiagnostic & { probes: ShownProbe[] };
  consistency?: ShownDiagnostic & { flaky: TriedRows; steady: TriedRows };
}

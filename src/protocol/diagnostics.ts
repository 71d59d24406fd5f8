// What the panel's page needs to audit the judge and to check its consistency.

import type { ProbeReport } from "../core/trust/diagnostics/audit";
import type { DiagnosticKind } from "../core/trust/diagnostics/diagnostic";

export type { DiagnosticKind };
export { FINDING_TITLES, PROBE_TITLES } from "../core/trust/diagnostics/titles";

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

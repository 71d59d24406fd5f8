// What teaching the judge from the author's labels plans, and what it gives.

import type { WorkedExample } from "../../judging/settings";
import type { RowError } from "../../runs/verdict";
import type { Spending } from "../../spending/amounts";
import type { Teaching } from "../../suite/guidelines-schema";
import type { AgreementChange } from "../calibration/agreement-change";

export const ALIGNMENT_FORMAT = 1;

/** Why there is nothing to teach from yet. */
export type Shortfall =
  /** `labels` counts those that have not shaped the judge already. */
  | { reason: "too-few-labels"; labels: number; needed: number }
  | { reason: "no-disagreement"; labels: number; needed: number };

/**
 * `held-out`: a part of the labels is kept from the writer, and the proposal is tested on it.
 * `cross-fitted`: each part is tested with guidelines that were written from the other parts.
 */
export type TestMethod = "held-out" | "cross-fitted";

export interface AlignmentFacts {
  judge: string;
  writer: string;
  /** The labelled rows that it can use. */
  labels: number;
  method: TestMethod;
  /** With one, the task calls nothing. */
  shortfall: Shortfall | null;
}

/** A labelled row, as a proposal names it. */
export interface SourceRow {
  id: string;
  line: number;
  preview: string;
}

export interface Proposal {
  /** Only what is new. */
  guidelines: { text: string; rows: SourceRow[] }[];
  examples: { row: SourceRow; example: WorkedExample }[];
  /** On labels that the judge under test never saw. */
  change: AgreementChange;
  /** Which labels shaped it. */
  taughtOn: Teaching;
}

export interface AlignmentReport extends AlignmentFacts {
  format: typeof ALIGNMENT_FORMAT;
  dataset: string;
  seed: number;
  state: "complete" | "cancelled" | "stopped";
  error: RowError | null;
  /** Null after a shortfall, a stop or a cancel, and when the writer gave nothing usable. */
  proposal: Proposal | null;
  spending: Spending;
  notices: string[];
}

/** A file that accepting a proposal writes. */
export interface FileChange {
  kind: "guidelines" | "suite";
  path: string;
  /** Null for a new file. */
  before: string | null;
  after: string;
}

/** What the command prints as JSON, and the library gives. */
export interface PublishedAlignment extends Omit<AlignmentReport, "proposal"> {
  proposal: Omit<Proposal, "taughtOn"> | null;
  files: FileChange[];
  written: boolean;
}

export function publishedAlignment(
  report: AlignmentReport,
  files: FileChange[],
  written: boolean,
): PublishedAlignment {
  if (!report.proposal) return { ...report, files, written };
  const { taughtOn, ...proposal } = report.proposal;
  return { ...report, proposal, files, written };
}

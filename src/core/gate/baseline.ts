// `NAME.baseline.json`. It holds no row text, time, address or path, so it changes with scores alone.

import type { Metrics } from "../metrics/metrics";
import type { ModeName } from "../modes/modes";
import type { RowStatus } from "../runs/verdict";

export const BASELINE_FORMAT = 1;

/** Equal where scores can be compared, on any machine. */
export interface JudgeIdentity {
  judge: string;
  mode: ModeName;
  criteria: string[];
  embeddings?: string;
  /** The versions of the parts that a program has registered. */
  custom?: Record<string, string>;
  /** A short hash of each setting that shapes a verdict, by the setting's name. */
  fingerprints: Record<string, string>;
}

/** Scores are normalised to 0..1, and rounded to four places. */
export interface BaselineRow {
  id: string;
  /** Of the row's content. */
  hash: string;
  /** Absent for a scored row. */
  status?: Exclude<RowStatus, "scored">;
  score?: number;
  pass?: boolean;
  criteria?: Record<string, number>;
  metrics?: Metrics;
  failedChecks?: string[];
}

export interface Baseline {
  format: typeof BASELINE_FORMAT;
  judging: JudgeIdentity;
  /** The names of the suite's checks. */
  checks: string[];
  /** By id, so that moving a line of the dataset changes nothing. */
  rows: BaselineRow[];
}

/** What came of setting a baseline. It is printed as it is by `baseline --json`. */
export interface BaselineReport {
  format: 1;
  runId: string;
  written: boolean;
  /** The file's name, without a folder. */
  file: string;
  /** One line: that it was written, or why not. */
  headline: string;
  /** Further sentences, such as how small a drop the gate can detect. */
  notes: string[];
  rows: number;
  /** The smallest drop in pass rate, in 0..1, that is caught 80% of the time. Null if none is. */
  detectableDrop: number | null;
}

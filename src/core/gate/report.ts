// What a gate found. It is plain data, printed as it is by `gate --json`.

import type { ModeName } from "../modes/modes";
import type { Scale } from "../scale";

export const STAGE_NAMES = ["checks", "metrics", "judge", "tournament"] as const;
export type StageName = (typeof STAGE_NAMES)[number];

export type StageStatus = "passed" | "failed" | "inconclusive" | "skipped";

/** One mean that a stage held against its floor and the baseline. Values are normalised to 0..1. */
export interface Measure {
  /** `score`, `passRate`, `winRate`, `checks`, `checks.NAME`, or the name of a metric or criterion. */
  name: string;
  title: string;
  /** The scale on which people see it. Null for a share, which is shown in percent. */
  scale: Scale | null;
  status: Exclude<StageStatus, "skipped">;
  /** Set if it is inconclusive, and its drop is one that chance often brings. */
  noise?: true;
  /** Over the stage's `rows` that have it. Null in a targeted sample, which has no true mean. */
  mean: number | null;
  rows: number;
  floor: number | null;
  /** Null where there is nothing to compare with. */
  change: Change | null;
}

export interface Change {
  /** The rows that have the measure on both sides, and their two means. */
  paired: number;
  before: number;
  after: number;
  /** Rows that had it in the baseline alone. They are tested as if they had scored worst. */
  lost: number;
  /** The largest drop that passes untested. */
  tolerated: number;
  /** One-sided, after Holm's correction. Null unless the drop was tested. */
  pValue: number | null;
  /** If inconclusive, about how many rows in all would confirm a drop of this size. */
  rowsToSettle: number | null;
  /** If it failed as a collapse, the rows that fell by more than half the scale. */
  plunged?: number;
}

/** A row to look at. Its texts may be a model's. */
export interface GateRow {
  id: string;
  /** Null for a row that is no longer in the dataset. */
  line: number | null;
  preview: string;
  kind: "new-failure" | "old-failure" | "dropped" | "low" | "error" | "missing";
  /** Such as `Score 9.0 → 3.0`. */
  message: string;
  /** The start of each, where the run has it. A reason that only repeats the message is left out. */
  input?: string;
  output?: string;
  reason?: string;
}

export interface Stage {
  name: StageName;
  status: StageStatus;
  /** Set if it is inconclusive, and no drop in it is worth a look. */
  noise?: true;
  /** Sentences that say why it has this status. There is always one. */
  reasons: string[];
  /** What else to know, such as failures that the baseline has too. */
  notes: string[];
  measures: Measure[];
  /** The worst first, at most 100. A stage that passed lists only failures that were excused. */
  rows: GateRow[];
  /** How many more there are. */
  moreRows: number;
  /** The judge saw only the most uncertain rows, so the run's mean is not the dataset's. */
  targeted?: { rows: number; of: number };
  /** The tournament's own pairwise run. */
  runId?: string;
}

export interface GateCoverage {
  /** The dataset's rows, and those of them that the run set out to examine. */
  dataset: number;
  rows: number;
  /** Set if those are a seeded sample. */
  sample: { rows: number; seed: number } | null;
  /** Against the baseline. Changed rows are compared; added rows count for checks and floors. */
  added: number;
  changed: number;
  /** Rows in error, and other rows whose result is missing. */
  errors: number;
  missing: number;
  /** How many of those two together are allowed. */
  allowed: number;
}

export interface GateReport {
  format: 1;
  runId: string;
  passed: boolean;
  /** An inconclusive gate passes, unless the suite says otherwise. */
  status: Exclude<StageStatus, "skipped">;
  /** Set if it is inconclusive, and no drop is worth a look. */
  noise?: true;
  /** One line: whether it passed, and the main reason. */
  headline: string;
  /** As journals name it. */
  dataset: string;
  mode: ModeName;
  judge: string;
  /** `file` is its name, without a folder. */
  baseline: { file: string; rows: number } | null;
  coverage: GateCoverage;
  /** Always all four, in the order of `STAGE_NAMES`. */
  stages: Stage[];
  /** Sentences about the whole gate, such as that rows were added. */
  notices: string[];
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

// What the panel's page needs to compare runs.

import type { Comparison, MovedRow } from "../core/compare/comparison";
import type { RunHeader } from "../core/runs/run";
import type { ComparisonModel } from "../core/view-models/comparison";

export type { MovedRow, RowChange } from "../core/compare/comparison";
export type { ChangeRow } from "../core/view-models/comparison";
export type { Unit } from "../core/runs/wording";
export type { Standing } from "../core/compare/standing";
export { changedIncludes } from "../core/compare/changed-includes";
export * from "../core/compare/wording";
export { describeTarget } from "../core/targets/variant";

export interface UnpairedGroup {
  why: string;
  count: number;
  /** The first of them. */
  rows: Comparison["unpaired"];
}

/** A comparison whose lists are cut short, so that its size does not follow the dataset's. */
export interface ShownComparison {
  model: ComparisonModel;
  base: RunHeader;
  moved: MovedRow[];
  movedRows: number;
  tags: number;
  unpaired: UnpairedGroup[];
}

// What the panel's page needs to compare runs.

import type { Comparison } from "../core/compare/comparison";
import type { RunHeader } from "../core/runs/run";

export type { Change, MovedRow, RowChange } from "../core/compare/comparison";
export type { Standing } from "../core/compare/standing";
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
  comparison: Comparison;
  base: RunHeader;
  pairing: string;
  movedRows: number;
  tags: number;
  unpaired: UnpairedGroup[];
}

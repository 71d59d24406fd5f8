// What the panel's page needs to show variants side by side.

import type { VariantCell, VariantGridRow, VariantsModel } from "../core/view-models/variants";

export type { VariantModel, VariantsModel, VariantsPlot } from "../core/view-models/variants";
export { describeDisagreements } from "../core/view-models/variant-grid";

export const GRID_PAGE_ROWS = 20;

/** Long texts are cut short. The row's detail has them whole. */
export interface ShownCell extends VariantCell {
  answer?: string;
  reason?: string;
}

export interface ShownGridRow extends VariantGridRow {
  question: string;
  cells: ShownCell[];
}

export interface ShownVariants {
  model: VariantsModel;
  /** The variants whose prompt, target or judge has changed since. */
  stale: string[];
  /** The one that was asked for, or the last if there are fewer. */
  page: number;
  rows: ShownGridRow[];
}

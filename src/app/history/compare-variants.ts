import { type VariantsComparison, variantsModel } from "../../core/view-models/variants";
import type { RunView } from "../run/run-view";

/** The runs of two or more variants, in the suite's order. Reads no file and calls nothing. */
export function compareVariants(views: readonly RunView[]): VariantsComparison {
  return variantsModel(views.map((view) => ({ overview: view.overview(), rows: view.rows() })));
}

import type { ModeName } from "../../src/protocol/results";
import type { ModeView } from "./mode-view";
import { pairwiseView } from "./pairwise";
import { pointwiseView } from "./pointwise";

export const MODE_VIEWS: Record<ModeName, ModeView> = {
  pointwise: pointwiseView,
  reference: pointwiseView,
  pairwise: pairwiseView,
};

import type { ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";

export const rankingView: ModeView = { ...pointwiseView };

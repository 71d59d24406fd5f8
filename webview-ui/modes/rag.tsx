import type { ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";

export const ragView: ModeView = { ...pointwiseView };

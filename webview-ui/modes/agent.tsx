import type { ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";

export const agentView: ModeView = { ...pointwiseView };

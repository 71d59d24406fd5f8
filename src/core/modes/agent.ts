import type { Mode } from "./mode";
import { pointwise } from "./pointwise";

export const agent: Mode = { ...pointwise, name: "agent", suits: () => false };

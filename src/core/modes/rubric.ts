import type { Mode } from "./mode";
import { pointwise } from "./pointwise";

export const rubric: Mode = { ...pointwise, name: "rubric", suits: () => false };

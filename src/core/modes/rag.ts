import type { Mode } from "./mode";
import { pointwise } from "./pointwise";

export const rag: Mode = { ...pointwise, name: "rag", suits: () => false };

import type { Mode } from "./mode";
import { pointwise } from "./pointwise";

export const ranking: Mode = { ...pointwise, name: "ranking", suits: () => false };

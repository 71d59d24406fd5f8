import type * as Heavy from "./engine";

export type Engine = typeof Heavy;

export function loadEngine(): Promise<Engine> {
  return import("./engine");
}

import type * as Engine from "./engine";

export function loadEngine(): Promise<typeof Engine> {
  return import("./engine");
}

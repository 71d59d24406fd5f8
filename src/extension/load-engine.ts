import type * as Heavy from "./engine";
import type * as Models from "./models/connection";

export type Engine = typeof Heavy;

export function loadEngine(): Promise<Engine> {
  return import("./engine");
}

/** Apart from the engine, which must load without the editor's API. */
export function loadConnection(): Promise<typeof Models> {
  return import("./models/connection");
}

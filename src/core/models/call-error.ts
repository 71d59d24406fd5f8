import type { Usage } from "./model";

export type Remedy = "retry" | "fail-row" | "stop-run";

interface CallErrorDetails {
  /** How long the server asked us to wait. */
  waitMs?: number;
  /** What the model wrote before the call failed. */
  reply?: string;
  usage?: Usage;
}

/** A failed model call, classified by its provider so that the engine knows what to do. */
export class CallError extends Error {
  override readonly name = "CallError";

  constructor(
    readonly code: string,
    readonly remedy: Remedy,
    message: string,
    readonly details: CallErrorDetails = {},
  ) {
    super(message);
  }
}

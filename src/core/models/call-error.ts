import type { Usage } from "./model";

/** `resend`: the provider has adapted its requests, so the same call may now succeed. */
export type Remedy = "retry" | "resend" | "fail-row" | "stop-run";

interface CallErrorDetails {
  /** How long the server asked us to wait. */
  waitMs?: number;
  /** If retries do not fix it, no other row will fare better. */
  stopsRunIfLasting?: boolean;
  /** What the model wrote before the call failed. */
  reply?: string;
  usage?: Usage;
}

/**
 * A failed model call, classified by its provider so that the engine knows what to do.
 * The codes `rate-limit` and `overloaded` also slow the limiter down.
 */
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

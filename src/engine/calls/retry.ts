import { CallError } from "../../core/models/call-error";

const FIRST_BACKOFF_MS = 400;
const LONGEST_BACKOFF_MS = 20_000;
const LONGEST_WAIT_MS = 120_000;
const MOST_ADAPTATIONS = 6;
const MOST_FREE_REFUSALS = 8;
/** Longer than the minute over which most limits are counted. */
const RECENT_MS = 90_000;

/** A wait that is worth sitting out. A longer one stops the run, which can be resumed. */
export function usableWait({ details: { waitMs } }: CallError): number | undefined {
  return waitMs !== undefined && waitMs <= LONGEST_WAIT_MS ? waitMs : undefined;
}

/** Decides, failure by failure, whether one call is tried again. */
export class Retries {
  private used = 0;
  private adaptations = 0;
  private freeRefusals = 0;

  constructor(private readonly allowed: number) {}

  /** Gives the milliseconds to back off, or the failure that is final. */
  after(failure: CallError, msSinceAccepted: number): number | CallError {
    const { code, remedy, message, details } = failure;
    if (remedy === "resend") {
      return ++this.adaptations <= MOST_ADAPTATIONS ? 0 : new CallError(code, "fail-row", message);
    }
    if (remedy !== "retry") return failure;
    if (details.waitMs !== undefined && usableWait(failure) === undefined) {
      const advice = `It asks for a wait of ${Math.ceil(details.waitMs / 60_000)} minutes: run again then.`;
      return new CallError("quota", "stop-run", `${message} ${advice}`);
    }

    // A server that serves other calls is only setting the pace, which is no fault of this one.
    const pacing = code === "rate-limit" && this.allowed > 0 && msSinceAccepted < RECENT_MS;
    if (pacing && ++this.freeRefusals <= MOST_FREE_REFUSALS) return 0;
    if (this.used === this.allowed) {
      const stopsRun = details.stopsRunIfLasting ?? false;
      return new CallError(code, stopsRun ? "stop-run" : "fail-row", message);
    }
    const backoff = Math.min(LONGEST_BACKOFF_MS, FIRST_BACKOFF_MS * 2 ** this.used++);
    // The limiter already holds everyone back for as long as a refusal asks.
    if (code === "rate-limit" && details.waitMs !== 0) return 0;
    return backoff * (0.5 + Math.random() / 2);
  }
}

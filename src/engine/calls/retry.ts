import { CallError } from "../../core/models/call-error";

const BACKOFF_MS = { first: 400, longest: 20_000 };
const LONGEST_WAIT_MS = 120_000;
const MOST_ADAPTATIONS = 6;
/** A long row can be passed over many times under a limit on tokens, through no fault of its own. */
const MOST_FREE_REFUSALS = { limited: 100, overloaded: 12 };
/** After this many refusals a call steps back, in case the server objects to this one alone. */
const QUICK_REFUSALS = 3;
const REFUSAL_BACKOFF_MS = { first: 50, longest: 2000 };
/** Longer than the minute over which most limits are counted. */
const RECENT_MS = 90_000;

/** A wait that is worth sitting out. A longer one stops the run, which can be resumed. */
export function usableWait({ details: { waitMs } }: CallError): number | undefined {
  return waitMs !== undefined && waitMs <= LONGEST_WAIT_MS ? waitMs : undefined;
}

export function isRefusal({ code, remedy }: CallError): boolean {
  return remedy === "retry" && (code === "rate-limit" || code === "overloaded");
}

/** How the server is treating the other calls. */
export interface ServerState {
  lastAcceptedAt: number;
  othersInFlight: boolean;
  /** It fails them all, and the run will stop if that lasts. */
  isDown: boolean;
}

/** Decides, failure by failure, whether one call is tried again. */
export class Retries {
  private used = 0;
  private adaptations = 0;
  private refusals = 0;
  private freeRefusals = 0;
  private refusedAt = -Infinity;

  constructor(private readonly allowed: number) {}

  /** Gives the milliseconds to back off, or the failure that is final. */
  after(failure: CallError, server: ServerState, now: number): number | CallError {
    const { code, remedy, message, details } = failure;
    if (remedy === "resend") {
      return ++this.adaptations <= MOST_ADAPTATIONS ? 0 : new CallError(code, "fail-row", message);
    }
    if (remedy !== "retry") return failure;
    if (details.waitMs !== undefined && usableWait(failure) === undefined) {
      const advice = `It asks for a wait of ${Math.ceil(details.waitMs / 60_000)} minutes: run again then.`;
      return new CallError("quota", "stop-run", `${message} ${advice}`);
    }

    if (isRefusal(failure) && this.allowed > 0 && this.isExcused(code, server, now)) {
      if (++this.refusals <= QUICK_REFUSALS || details.waitMs) return 0;
      return jittered(REFUSAL_BACKOFF_MS, this.refusals - QUICK_REFUSALS - 1);
    }
    if (this.used === this.allowed) {
      const stopsRun = details.stopsRunIfLasting ?? false;
      return new CallError(code, stopsRun ? "stop-run" : "fail-row", message);
    }
    const backoff = jittered(BACKOFF_MS, this.used++);
    // The limiter already holds everyone back for as long as a hint asks, and a timeout was a wait.
    return details.waitMs || code === "timeout" ? 0 : backoff;
  }

  /** A refusal is no fault of this call if the server is setting the pace, or refuses everyone. */
  private isExcused(code: string, server: ServerState, now: number): boolean {
    const passedOver = server.lastAcceptedAt > this.refusedAt;
    this.refusedAt = now;
    if (server.isDown) return true;
    if (!server.othersInFlight && now - server.lastAcceptedAt >= RECENT_MS) return false;
    if (code !== "rate-limit") return ++this.freeRefusals <= MOST_FREE_REFUSALS.overloaded;
    return !passedOver || ++this.freeRefusals <= MOST_FREE_REFUSALS.limited;
  }
}

function jittered({ first, longest }: typeof BACKOFF_MS, doublings: number): number {
  return Math.min(longest, first * 2 ** doublings) * (0.5 + Math.random() / 2);
}

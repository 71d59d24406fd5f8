import type { RowError } from "../../core/runs/verdict";

/** Faults of the server, whatever the row. */
export const OUTAGES = new Set(["server", "overloaded", "connection", "timeout", "rate-limit"]);
/** Faults of the row itself. To stop for them would keep every rerun from the rows behind. */
const OF_THE_ROW = new Set(["too-long", "refused", "image", "tools"]);
const WITH_FALLBACK = 5;
const USUALLY = 100;
/** `Outage` looks after refusals and timeouts. */
const BREAKDOWNS = new Set(["server", "connection"]);
/** Each failed call has had its retries by then, so the server has been failing for longer. */
const LONGEST_BREAKDOWN_MS = 20_000;
const BY_CODE: Record<string, number> = { "rate-limit": 20, "cut-off": 30 };

/** Notices a fault that hits every row, so that a run does not grind through thousands of them. */
export class FailureStreak {
  private length = 0;
  private since = 0;

  constructor(private readonly hasFallback: boolean) {}

  succeeded(): void {
    this.length = 0;
  }

  /** Gives the reason to call the model no more, if there now is one. */
  failed({ code, message }: RowError): RowError | undefined {
    if (OF_THE_ROW.has(code)) return undefined;
    const patience = this.hasFallback && OUTAGES.has(code) ? WITH_FALLBACK : BY_CODE[code];
    if (++this.length === 1) this.since = performance.now();
    const isLong =
      BREAKDOWNS.has(code) &&
      this.length >= WITH_FALLBACK &&
      performance.now() - this.since >= LONGEST_BREAKDOWN_MS;
    if (!isLong && this.length < (patience ?? USUALLY)) return undefined;
    return { code, message: `${this.length} calls in a row failed. ${message}` };
  }
}

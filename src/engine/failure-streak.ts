import type { RowError } from "../core/runs/verdict";

/** Faults of the server, whatever the row. */
const OUTAGES = new Set(["server", "overloaded", "connection", "timeout", "rate-limit"]);

const WITH_FALLBACK = 5;
const WHEN_RATE_LIMITED = 20;
const WITHOUT_ANY_SUCCESS = 100;

/** Notices a fault that hits every row, so that a run does not grind through thousands of them. */
export class FailureStreak {
  private length = 0;
  private everSucceeded = false;

  constructor(private readonly hasFallback: boolean) {}

  succeeded(): void {
    this.length = 0;
    this.everSucceeded = true;
  }

  /** Gives the reason to call the model no more, if there now is one. */
  failed({ code, message }: RowError): RowError | undefined {
    if (++this.length < this.patience(code)) return undefined;
    return { code, message: `${this.length} calls in a row failed. ${message}` };
  }

  /** After a success, failures may be a stretch of bad rows, which a rerun would meet again. */
  private patience(code: string): number {
    if (this.hasFallback && OUTAGES.has(code)) return WITH_FALLBACK;
    if (code === "rate-limit") return WHEN_RATE_LIMITED;
    return this.everSucceeded ? Infinity : WITHOUT_ANY_SUCCESS;
  }
}

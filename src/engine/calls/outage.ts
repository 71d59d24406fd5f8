import { CallError } from "../../core/models/call-error";

/**
 * How long a server may refuse every call. Most rate limits are counted over a minute. Trial calls
 * are a few seconds apart, so an overloaded server is given up within 30 s.
 */
const PATIENCE_MS: Record<string, number> = { "rate-limit": 90_000, overloaded: 25_000 };
const WITH_FALLBACK_MS = 5000;

/** Notices a server that has stopped serving a session: it refuses every call, or answers none. */
export class Outage {
  private calls = 0;
  private latestAnswered = -1;
  /** The calls that have failed since the last reply. */
  private readonly failing = new Set<number>();
  private refusedAt: number | undefined;
  private timedOutAt: number | undefined;

  constructor(
    private readonly timeoutSeconds: number,
    private readonly hasFallback: boolean,
  ) {}

  /** Several calls have failed and none has been answered, so no row is to blame. */
  get isGeneral(): boolean {
    return this.failing.size > 1;
  }

  get isSilent(): boolean {
    return this.timedOutAt !== undefined;
  }

  /** Numbers a call, for all its attempts. */
  begin(): number {
    return this.calls++;
  }

  answered(call: number): void {
    this.latestAnswered = Math.max(this.latestAnswered, call);
    if (this.failing.size > 0) this.failing.clear();
    this.refusedAt = this.timedOutAt = undefined;
  }

  /** Gives the failure as it is, or one that stops the run. */
  failed(call: number, failure: CallError, now: number): CallError {
    const { code, remedy, message } = failure;
    const patienceMs = PATIENCE_MS[code];
    if (remedy !== "retry" || (code !== "timeout" && patienceMs === undefined)) return failure;
    // The server has answered a later call, so the trouble may lie with this one's row.
    if (call < this.latestAnswered && code !== "rate-limit") return failure;
    this.failing.add(call);

    let lasted: string | undefined;
    if (patienceMs === undefined) {
      this.timedOutAt ??= now;
      const again = now - this.timedOutAt >= 900 * this.timeoutSeconds;
      if (again && (this.isGeneral || this.latestAnswered < 0))
        lasted = "No call was answered for two timeouts in a row.";
    } else {
      const ms = now - (this.refusedAt ??= now);
      if (ms >= (this.hasFallback ? WITH_FALLBACK_MS : patienceMs))
        lasted = `Every call was refused for ${Math.round(ms / 1000)} s.`;
    }
    return lasted ? new CallError(code, "stop-run", `${lasted} ${message}`) : failure;
  }
}

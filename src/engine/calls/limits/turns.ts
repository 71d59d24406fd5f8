/** A server this quick is within the noise of a busy machine. */
const LEAST_MS = 100;
/** A call that has waited for another takes about twice the quickest time, or more. */
const SLOWER = 1.5;
/** A smaller difference may be our own work on the replies before it. */
const NOTABLE_MS = 80;
/** Spaced replies, each to the oldest call, show one call at a time once the odds against luck are these. */
const ODDS = 200;
/** Calls that are sent within this time may arrive in any order, as connections are opened. */
const SAME_TIME_MS = 250;
/** After an idle spell, the address may have another server or other settings. */
const IDLE_MS = 5000;

interface Sent {
  sentAt: number;
}

/**
 * Takes the wait behind our own calls out of a latency. A reply is stored as it arrives, so only
 * what came before it counts as evidence.
 */
export class Turns {
  /** For each call on its way, the replies that had come before it was sent. */
  private readonly calls = new Map<Sent, number>();
  private replies = 0;
  private lastEndAt = -Infinity;
  private quickestMs = Infinity;
  private odds = 1;
  /** A call has been answered before one that was sent well ahead of it. */
  private isOvertaking = false;
  /** Replies have come out of order and close together, which is weaker evidence of the same. */
  private isBunched = false;

  /** `isOneModel`: its calls are alike, so one that is far slower than the quickest needs a cause. */
  constructor(private readonly isOneModel: boolean) {}

  enter(call: Sent): void {
    if (this.calls.size === 0 && call.sentAt - this.lastEndAt > IDLE_MS) {
      this.quickestMs = Infinity;
      this.odds = 1;
      this.isOvertaking = this.isBunched = false;
    }
    this.calls.set(call, this.replies);
  }

  failed(call: Sent): void {
    this.calls.delete(call);
    // The server may still be working on it.
    this.odds = 1;
  }

  /** Gives the time that the call itself took, or nothing if it may have waited for an unknown time. */
  answered(call: Sent, now: number, tookMs: number, isQueueKnown: boolean): number | undefined {
    const oldest = this.calls.keys().next().value ?? call;
    const { lastEndAt, quickestMs } = this;
    const candidates = this.calls.size;
    const repliesMeanwhile = ++this.replies - (this.calls.get(call) ?? 0);
    this.calls.delete(call);
    this.lastEndAt = now;
    this.quickestMs = Math.min(quickestMs, tookMs);

    const gapMs = now - lastEndAt;
    const isSpaced = tookMs / repliesMeanwhile >= quickestMs / 2;
    if (oldest !== call) {
      this.odds = 1;
      if (call.sentAt - oldest.sentAt > SAME_TIME_MS) this.isOvertaking = true;
      if (repliesMeanwhile > 1 && gapMs < quickestMs / 3) this.isBunched = true;
    }
    // A wait ends only when another call does.
    if (lastEndAt <= call.sentAt || quickestMs < LEAST_MS) return tookMs;

    const isSlower = tookMs >= Math.max(SLOWER * quickestMs, quickestMs + NOTABLE_MS);
    if (!isSpaced || gapMs < quickestMs / 10) this.odds = 1;
    else if (oldest === call && isSlower) this.odds *= candidates;
    if (this.odds >= ODDS && !this.isOvertaking) {
      this.isBunched = false;
      this.quickestMs = Math.min(this.quickestMs, gapMs);
      return Math.min(tookMs, gapMs);
    }
    const isParallel = this.isOvertaking || this.isBunched;
    const mayHaveWaited = isParallel
      ? this.isOneModel && isQueueKnown
      : this.isOneModel || isSpaced;
    return isSlower && mayHaveWaited ? undefined : tookMs;
  }
}

/** Stay this far below the rate that the server was seen to allow. */
const HEADROOM = 0.95;
/** A pace that is refused this soon is well over the limit, and is cut harder. */
const SOON_MS = 3000;
const HARD_CUT = 0.8;
/** After this many such cuts in a row, the refusals are not about pace, and it is left free a while. */
const MOST_FUTILE_CUTS = 4;
const FREE_FOR_MS = 60_000;
const SHORTEST_WINDOW_MS = 1000;
/** A lone refusal may be chance. Another within this time is a limit. */
const SECOND_STRIKE_MS = 10_000;
const PEAK_MEMORY_MS = 60_000;
const SHORTEST_HOLD_MS = 15_000;
const DOUBLINGS_PER_HOLD = 5;
/** A pace that has grown this many times over without a refusal no longer describes a limit. */
const OUTGROWN = 32;

/** What happened between one pause and the end of the next. */
interface Episode {
  accepted: number;
  refused: number;
  /** From the first response to the first refusal. */
  sendingMs: number;
  /** The longest wait that a refusal asked for. */
  pauseMs: number;
}

/** Learns from refusals how many calls a second a server allows. Times are in milliseconds. */
export class Pace {
  private learnt: { rate: number; at: number; holdMs: number } | undefined;
  private peak = { rate: 0, at: -Infinity };
  private futileCuts = 0;
  private freeUntil = -Infinity;
  private lastEpisodeAt = -Infinity;

  /** It holds at the learnt rate for a while, then climbs in case the limit has been lifted. */
  callsPerSecond(now: number): number {
    if (!this.learnt) return Infinity;
    const { rate, at, holdMs } = this.learnt;
    const growth = 2 ** (DOUBLINGS_PER_HOLD * Math.max(0, (now - at) / holdMs - 1));
    return growth > OUTGROWN ? Infinity : rate * growth;
  }

  /** Whether slowing down has lately done nothing against the refusals. */
  isFutile(now: number): boolean {
    return now < this.freeUntil;
  }

  learn({ accepted, refused, sendingMs, pauseMs }: Episode, now: number): void {
    const current = this.callsPerSecond(now - pauseMs);
    const lone = refused === 1 && now - pauseMs - this.lastEpisodeAt > SECOND_STRIKE_MS;
    this.lastEpisodeAt = now;
    if (accepted === 0 || (lone && current === Infinity) || this.isFutile(now)) return;

    this.futileCuts = current < Infinity && sendingMs < SOON_MS ? this.futileCuts + 1 : 0;
    if (this.futileCuts > MOST_FUTILE_CUTS) {
      this.learnt = undefined;
      this.freeUntil = now + FREE_FOR_MS;
      return;
    }

    const seen = (1000 * accepted) / Math.max(SHORTEST_WINDOW_MS, sendingMs, pauseMs);
    if (seen > this.peak.rate || now - this.peak.at > PEAK_MEMORY_MS) {
      this.peak = { rate: seen, at: now };
    }
    // Refusals that have nothing to do with pace must not slow the run to a crawl.
    const rate = Math.max(this.safeRate(seen, current, sendingMs), this.peak.rate / 2);
    // The longer the penalty for going too fast, the later that is tried again.
    this.learnt = { rate, at: now, holdMs: Math.max(SHORTEST_HOLD_MS, 4 * pauseMs) };
  }

  private safeRate(seen: number, refusedAt: number, sendingMs: number): number {
    const held = this.learnt?.rate ?? Infinity;
    // Only the climb was refused, so the rate before it is known to be good.
    if (held < refusedAt && refusedAt < Infinity) return Math.max(held, HARD_CUT * refusedAt);
    return Math.min(HEADROOM * seen, (sendingMs < SOON_MS ? HARD_CUT : HEADROOM) * refusedAt);
  }
}

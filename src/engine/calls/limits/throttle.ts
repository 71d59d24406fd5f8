import { Pace } from "./pace";

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 30_000;
const MOST_JITTER_MS = 30;
const SHRINK = 0.7;
/** Timers fire late, so a start may make up this much lost time. */
const TIMER_SLACK_MS = 10;
/** How long the first replies wait for the rest of the first wave, which may bring refusals. */
const FIRST_WAVE_GRACE_MS = 100;

export interface Allowance {
  concurrency: number;
  requestsPerMinute: number;
  tokensPerMinute: number;
}

/** What the server made of a call. */
export interface Response {
  /** `limited`: too many calls. `overloaded`: too busy. `failed`: nothing to learn from. */
  kind: "accepted" | "limited" | "overloaded" | "failed";
  waitMs?: number;
}

/** Decides when the next call to a server may start. It keeps no timers, and is told the time. */
export class Throttle {
  inFlight = 0;
  pausedUntil = 0;
  lastAcceptedAt = -Infinity;
  /** When the server began to refuse every call. */
  refusingSince: number | undefined;
  private readonly pace = new Pace();
  private slots = Infinity;
  private nextStart = 0;
  private shrunkAt = -Infinity;
  private firstWaveEnds: number | undefined;
  private pauseWithoutHintMs = FIRST_PAUSE_MS;
  private episode = newEpisode();

  constructor(private readonly random: () => number = Math.random) {}

  /** After an idle spell, calls start at the full concurrency again. */
  restart(): void {
    this.slots = Infinity;
    this.refusingSince = undefined;
    this.firstWaveEnds = undefined;
    if (this.episode.refusedAt === undefined) this.episode = newEpisode();
  }

  /** Infinity while every slot is taken. */
  earliestStart({ concurrency }: Allowance): number {
    if (this.inFlight >= Math.min(concurrency, Math.floor(this.slots))) return Infinity;
    return Math.max(this.pausedUntil, this.nextStart, this.firstWaveEnds ?? 0);
  }

  start(now: number, tokens: number, allowance: Allowance): void {
    this.closeEpisode(now);
    this.inFlight++;
    this.episode.started++;
    const gap = Math.max(
      1000 / this.pace.callsPerSecond(now),
      60_000 / allowance.requestsPerMinute,
      (60_000 * tokens) / allowance.tokensPerMinute,
    );
    const onTime = now - this.nextStart < TIMER_SLACK_MS;
    this.nextStart = (onTime ? this.nextStart : now) + gap;
  }

  /** Makes up for a call that used more tokens than were estimated. */
  chargeTokens(extra: number, { tokensPerMinute }: Allowance): void {
    this.nextStart += (60_000 * Math.max(0, extra)) / tokensPerMinute;
  }

  finish(startedAt: number, now: number, { kind, waitMs }: Response): void {
    const busy = this.inFlight--;
    this.episode.firstResponseAt ??= now;
    this.firstWaveEnds =
      this.inFlight === 0 ? 0 : (this.firstWaveEnds ?? now + FIRST_WAVE_GRACE_MS);

    if (kind === "accepted") {
      this.lastAcceptedAt = now;
      this.refusingSince = undefined;
      this.pauseWithoutHintMs = FIRST_PAUSE_MS;
      // One more slot for each full round of calls, but only while the slots are in use.
      if (busy >= Math.floor(this.slots)) this.slots += 1 / this.slots;
      return;
    }
    // Calls that were already on their way say nothing new.
    const news = kind !== "failed" && startedAt > this.shrunkAt;
    if (news) {
      const used = Math.min(this.slots, busy);
      this.slots = Math.max(1, this.pace.isFutile(now) ? used - 1 : SHRINK * used);
      this.shrunkAt = now;
    }
    if (kind === "limited") {
      this.refusingSince ??= now;
      this.episode.refused++;
      this.episode.refusedAt ??= now;
    }
    if (waitMs !== undefined) this.pause(now, waitMs);
    else if (kind === "limited" && news) this.pauseWithoutHint(now);
  }

  private pauseWithoutHint(now: number): void {
    this.pause(now, this.pauseWithoutHintMs);
    this.pauseWithoutHintMs = Math.min(LONGEST_PAUSE_MS, 2 * this.pauseWithoutHintMs);
  }

  private pause(now: number, waitMs: number): void {
    this.episode.pauseMs = Math.max(this.episode.pauseMs, waitMs);
    this.pausedUntil = Math.max(this.pausedUntil, now + waitMs + this.random() * MOST_JITTER_MS);
  }

  private closeEpisode(now: number): void {
    const { started, refused, refusedAt, pauseMs, firstResponseAt = now } = this.episode;
    if (refusedAt === undefined) return;
    const sendingMs = refusedAt - firstResponseAt;
    const accepted = Math.max(0, started - refused);
    this.pace.learn({ accepted, refused, sendingMs, pauseMs }, refusedAt + pauseMs);
    this.episode = newEpisode();
  }
}

interface OpenEpisode {
  started: number;
  refused: number;
  pauseMs: number;
  firstResponseAt?: number;
  refusedAt?: number;
}

function newEpisode(): OpenEpisode {
  return { started: 0, refused: 0, pauseMs: 0 };
}

import type { Hold } from "../../../core/runs/progress";
import { type Cycle, Pace } from "./pace";
import { Refusals } from "./refusals";
import { RecentMean, Sizes } from "./sizes";
import { Slots } from "./slots";

/** Without a hint, the pause between trial calls is half as long as the refusals have lasted. */
const PAUSE_MS = { first: 25, longest: 4000 };
const MOST_JITTER_MS = 10;
/** Timers fire late, so a start may make up this much lost time. */
const TIMER_SLACK_MS = 10;
/** A hint that holds up this many calls is taken as a limit without further evidence. */
const COSTLY_CALLS = 3;
/** Hints are not taken so for this many calls, after slowing down has proved useless. */
const DISTRUST_CALLS = 1000;
/** What was measured before an idle spell of this length says nothing of what comes after. */
const IDLE_MS = 5000;

export interface Allowance {
  concurrency: number;
  requestsPerMinute: number;
  tokensPerMinute: number;
}

/** What the server made of a call. */
export interface Response {
  /**
   * `refused`: too many calls, or too busy. `slow`: accepted, but not far from its timeout.
   * `silent`: it timed out, and no other call was answered meanwhile. `failed`: nothing to learn from.
   */
  kind: "accepted" | "slow" | "refused" | "silent" | "failed";
  waitMs?: number;
}

export interface Started {
  number: number;
  at: number;
  /** The calls in flight, this one included. */
  load: number;
  tokens: number;
  /** In ordinary calls. */
  weight: number;
  /** What it put off the next call by, for the sake of the learnt pace. */
  gapMs: number;
}

/** A limit has been met. Trial calls go one by one, until the server takes one. */
interface Block {
  since: number;
  /** The fewest other calls in flight at any of its refusals. */
  fewestOthers: number;
  hintMs: number;
  lastRefusedAt: number;
  /** A reply frees a place at the server, so it may end a pause that was only our guess. */
  earlyTrials: number;
  trial?: Started;
}

/**
 * Decides when the next call to a server may start. It keeps no timers, and is told the time.
 *
 * Scattered refusals change nothing. When they show a limit, calls are blocked until a trial call is
 * taken. If that took fewer calls in flight, the limit is read as one on calls at once. If it took
 * only time, or the refusals come back all the same, it is read as a rate.
 */
export class Throttle {
  inFlight = 0;
  /** The end of the wait that the server asked for. */
  pausedUntil = 0;
  lastAcceptedAt = -Infinity;
  private readonly refusals = new Refusals();
  private readonly slots = new Slots();
  private readonly pace = new Pace();
  private readonly sizes = new Sizes();
  private readonly latencyMs = new RecentMean(8);
  private lastStartAt = -Infinity;
  private block: Block | undefined;
  private cycle = { since: 0, firstCall: 0, accepted: 0, refused: 0 };
  private lastCycle: Cycle | undefined;
  private calls = 0;
  private lastActiveAt = -Infinity;
  private nextAllowed = 0;
  private nextPaced = 0;
  private backoffUntil = 0;
  /** Since when no call is known to have been taken. */
  private shutSince: number | undefined;
  /** Blocks that are not to be read as a limit on calls at once, as that reading has proved wrong. */
  private doubt = { blocks: 0, next: 1 };
  private hintsCountFrom = 0;
  /** How long a refusal takes to come back. */
  private refusalMs = { least: Infinity, most: 0 };
  /** After a block, calls are spread out at first, so that few are lost if the limit is still there. */
  private ramp = { gapMs: 0, decay: 0 };

  /** Infinity while every slot is taken. */
  earliestStart(now: number, { concurrency }: Allowance): number {
    if (this.block?.trial) {
      // A trial call that has not been refused by then has been taken.
      const trialEnds = this.block.trial.at + 1.5 * this.refusalMs.most + 1;
      if (now < trialEnds) return trialEnds;
      this.unblock(this.block, this.block.trial);
    }
    if (this.inFlight >= Math.min(concurrency, this.slots.allowed(now))) return Infinity;
    const paced = this.block ? this.backoffUntil : this.nextPaced;
    // One more at once is tried between the others, or a limit on bursts would refuse it as well.
    const isTry = this.inFlight >= this.slots.known;
    const apart = isTry ? this.lastStartAt + this.latencyMs.mean / (3 * this.inFlight) : 0;
    return Math.max(this.pausedUntil, this.nextAllowed, paced, apart);
  }

  /** What the server's behaviour is now holding calls back by. */
  hold(now: number, { concurrency }: Allowance): Hold | undefined {
    if (this.block && now - this.block.since > 1000) return { reason: "refusing" };
    // The pace is only our guess at the server's limit, so its figure is not shown.
    if (this.pace.rate(now) < Infinity) return { reason: "rate" };
    const { known, isSettled } = this.slots;
    return isSettled && known < concurrency ? { reason: "at-once", calls: known } : undefined;
  }

  start(now: number, tokens: number, allowance: Allowance): Started {
    if (this.isIdle(now)) this.restart(now);
    this.lastStartAt = now;
    const weight = this.sizes.weight(tokens);
    const gapMs = Math.max(weight / this.pace.rate(now), this.ramp.gapMs);
    this.ramp.gapMs = this.ramp.gapMs > 0.1 ? this.ramp.gapMs * this.ramp.decay : 0;
    const allowedGap = Math.max(
      60_000 / allowance.requestsPerMinute,
      (60_000 * tokens) / allowance.tokensPerMinute,
    );
    this.nextAllowed = after(this.nextAllowed, now, allowedGap);
    this.nextPaced = after(this.nextPaced, now, gapMs);
    this.cycle.accepted += weight;
    const call = { number: this.calls++, at: now, load: ++this.inFlight, tokens, weight, gapMs };
    if (this.block) this.block.trial = call;
    return call;
  }

  /** Makes up for a call that used more tokens than were estimated. */
  chargeTokens(extra: number, { tokensPerMinute }: Allowance): void {
    this.nextAllowed += (60_000 * Math.max(0, extra)) / tokensPerMinute;
  }

  finish(call: Started, now: number, { kind, waitMs }: Response, allowance: Allowance): void {
    this.inFlight--;
    this.lastActiveAt = now;
    if (waitMs) {
      const jitter = Math.random() * Math.min(MOST_JITTER_MS, waitMs / 20);
      this.pausedUntil = Math.max(this.pausedUntil, now + waitMs + jitter);
    }
    if (kind === "refused") return this.refused(call, now, waitMs);
    if (kind === "accepted" || kind === "slow") {
      this.accepted(call, now);
      if (kind === "accepted") this.slots.accepted(call.load, allowance.concurrency);
      return;
    }
    // It may hang, or share its time among more calls than it can finish.
    if (kind === "silent") this.slots.limitTo(1);
    if (this.block?.trial === call) this.block.trial = undefined;
  }

  private isIdle(now: number): boolean {
    if (this.inFlight > 0) return false;
    const { lastActiveAt, pausedUntil, backoffUntil, nextPaced, nextAllowed } = this;
    return (
      now - Math.max(lastActiveAt, pausedUntil, backoffUntil, nextPaced, nextAllowed) > IDLE_MS
    );
  }

  private restart(now: number): void {
    this.slots.limitTo(Infinity);
    this.block = this.lastCycle = undefined;
    this.shutSince = undefined;
    this.cycle = { since: now, firstCall: this.calls, accepted: 0, refused: 0 };
  }

  private accepted(call: Started, now: number): void {
    this.lastAcceptedAt = now;
    this.latencyMs.add(now - call.at);
    this.sizes.accepted(call.tokens);
    this.refusals.accepted(call.number, this.isSlowed(now));
    const { block } = this;
    if (!block) this.shutSince = undefined;
    else if (block.trial === call) {
      this.shutSince = undefined;
      this.unblock(block, call);
    } else if (this.inFlight < block.fewestOthers && block.earlyTrials-- > 0) this.backoffUntil = 0;
  }

  private refused(call: Started, now: number, waitMs = 0): void {
    const tookMs = now - call.at;
    const { least, most } = this.refusalMs;
    this.refusalMs = { least: Math.min(least, tookMs), most: Math.max(0.7 * most, tookMs) };
    if (call.number < this.cycle.firstCall) return;
    this.cycle.accepted -= call.weight;
    this.cycle.refused++;
    if (!this.block) this.sizes.refused(call.tokens);
    // It used none of the allowance, but a limit that is still there would refuse it again at once.
    this.nextPaced -= call.gapMs / 2;
    if (!this.block && call.load > this.slots.known) return this.slots.tryRefused(now, waitMs);

    const opens = !this.block;
    if (opens) {
      this.refusals.refused(call.number, this.isSlowed(now) || waitMs > 0);
      if (!this.refusals.showLimit && !this.isCostly(call, waitMs, now)) return;
      this.refusals.forget(call.number - 8);
      // Calls in flight are most likely being served, which shows that the last block did end.
      if (this.inFlight > 0 && this.lastAcceptedAt > -Infinity) this.shutSince = undefined;
    }
    const block = (this.block ??= {
      since: now,
      fewestOthers: Infinity,
      hintMs: 0,
      lastRefusedAt: now,
      earlyTrials: 2,
    });
    block.fewestOthers = Math.min(block.fewestOthers, this.inFlight);
    block.hintMs = Math.max(block.hintMs, waitMs);
    block.lastRefusedAt = now;
    if (!opens && block.trial !== call) return;
    block.trial = undefined;
    const paceGapMs = 1 / this.pace.rate(now);
    const pauseMs = Math.max(PAUSE_MS.first, paceGapMs / 2, (now - (this.shutSince ??= now)) / 2);
    this.backoffUntil = now + Math.min(PAUSE_MS.longest, pauseMs);
  }

  private isSlowed(now: number): boolean {
    return this.slots.known < Infinity || this.pace.rate(now) < Infinity;
  }

  private isCostly({ weight }: Started, waitMs: number, now: number): boolean {
    if (waitMs === 0 || this.calls < this.hintsCountFrom) return false;
    const paced = this.pace.rate(now);
    if (paced < Infinity) return waitMs * paced >= (COSTLY_CALLS / 2) * weight;
    return (waitMs * this.cycle.accepted) / (now - this.cycle.since + waitMs) >= COSTLY_CALLS;
  }

  private unblock(block: Block, trial: Started): void {
    // Without a hint, the server opened at some moment between the last two trials.
    const openedAt = block.hintMs > 0 ? trial.at : (block.lastRefusedAt + trial.at) / 2;
    const cycle = {
      refused: this.cycle.refused,
      hintMs: block.hintMs,
      accepted: this.cycle.accepted - trial.weight,
      sendingMs: block.since - this.cycle.since,
      pauseMs: Math.max(1, openedAt - block.since),
    };
    const { firstCall } = this.cycle;
    this.block = undefined;
    this.cycle = { since: openedAt, firstCall: trial.number, accepted: trial.weight, refused: 0 };
    if (trial.number - firstCall > cycle.refused) this.learn(block, trial, cycle);

    const calls = Math.max(1, Math.min(cycle.accepted, 20));
    const isPaced = this.pace.rate(trial.at) < Infinity;
    // The first refusals of a run include the time to connect, which must not slow a whole round.
    const gapMs = Math.min(this.refusalMs.least, (this.latencyMs.mean || Infinity) / calls);
    this.ramp = { gapMs: isPaced ? 0 : gapMs, decay: calls / (calls + 1) };
    this.nextPaced = trial.at + trial.weight / this.pace.rate(trial.at);
  }

  private learn(block: Block, trial: Started, cycle: Cycle): void {
    const { slots, pace, lastCycle } = this;
    const isPaced = pace.rate(block.since) < Infinity;
    this.lastCycle = cycle;
    const isAtOnce = this.learnSlots(block, trial);
    // One block may be an outage, or the end of an allowance that had built up.
    if (!lastCycle || (isAtOnce && !isPaced && block.hintMs === 0)) return;
    const byChance = pace.learn(cycle, lastCycle, trial.at);
    if (byChance === undefined) return;
    slots.limitTo(Infinity);
    this.refusals.allowFor(byChance);
    this.lastCycle = undefined;
    this.hintsCountFrom = this.calls + DISTRUST_CALLS;
  }

  /** Gives whether the block is read as a limit on calls at once. */
  private learnSlots({ fewestOthers, hintMs }: Block, trial: Started): boolean {
    const { slots, doubt } = this;
    // A call that was on its way back may have been counted, which made the limit one too high.
    const wasOneOver =
      hintMs === 0 && fewestOthers === slots.known - 1 && trial.load <= fewestOthers;
    if (slots.known < Infinity && !slots.isConfirmed && !wasOneOver) {
      slots.limitTo(Infinity);
      doubt.blocks = doubt.next;
      doubt.next *= 2;
      return false;
    }
    if (trial.load > fewestOthers || doubt.blocks-- > 0) return false;
    slots.limitTo(fewestOthers, trial.at, hintMs);
    return true;
  }
}

function after(due: number, now: number, gapMs: number): number {
  return (now - due < TIMER_SLACK_MS ? Math.min(due, now) : now) + gapMs;
}

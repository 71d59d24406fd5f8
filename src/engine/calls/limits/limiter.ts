import type { Latch } from "../../cancellation";
import { type Allowance, type Response, Throttle } from "./throttle";

/** A run's standing with a limiter. */
export interface Member {
  /** Resolves when the call may start, or with nothing once the run is stopping. */
  acquire(tokens: number, retry: boolean): Promise<Slot | undefined>;
  leave(): void;
}

export interface Slot {
  release(response: Response, tokensUsed?: number): void;
}

interface Terms extends Allowance {
  /** Someone is waiting at the screen, so these calls go ahead of the others. */
  urgent: boolean;
  stopping: Latch;
}

interface Waiter {
  terms: Terms;
  tokens: number;
  /** Lower goes first. */
  rank: number;
  resolve(slot: Slot | undefined): void;
}

const limiters = new Map<string, Limiter>();

/** Every run in the process that calls one model at one endpoint shares one limiter. */
export function limiterFor(endpoint: string): Limiter {
  const limiter = limiters.get(endpoint) ?? new Limiter();
  limiters.set(endpoint, limiter);
  return limiter;
}

/** The queue in front of a server. */
export class Limiter {
  private readonly throttle = new Throttle();
  private readonly members = new Set<Terms>();
  private waiting: Waiter[] = [];
  private timer: NodeJS.Timeout | undefined;
  private heldUntil = 0;
  /** Told when a call of this process makes the pause longer. */
  onPause: ((ms: number) => void) | undefined;

  /** How much longer the server has asked everyone to wait. */
  get pauseMs(): number {
    return Math.max(0, Math.max(this.throttle.pausedUntil, this.heldUntil) - performance.now());
  }

  /** Sits out a pause that the server asked of another process. */
  holdFor(ms: number): void {
    this.heldUntil = Math.max(this.heldUntil, performance.now() + ms);
  }

  get msSinceAccepted(): number {
    return performance.now() - this.throttle.lastAcceptedAt;
  }

  /** For how long the server has refused every call. */
  get refusingMs(): number {
    const { refusingSince } = this.throttle;
    return refusingSince === undefined ? 0 : performance.now() - refusingSince;
  }

  join(terms: Terms): Member {
    if (this.members.size === 0) this.throttle.restart();
    this.members.add(terms);
    const dismiss = (): void => this.dismiss(terms);
    const stopListening = terms.stopping.listen(dismiss);
    return {
      acquire: (tokens, retry) => this.enqueue(terms, tokens, retry),
      leave: () => {
        stopListening();
        this.members.delete(terms);
        dismiss();
      },
    };
  }

  private enqueue(terms: Terms, tokens: number, retry: boolean): Promise<Slot | undefined> {
    if (terms.stopping.isSet) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      // A refused call goes first, or it could be the one to be refused every time.
      const rank = (terms.urgent ? 0 : 2) + (retry ? 0 : 1);
      const position = this.waiting.findLastIndex((other) => other.rank <= rank) + 1;
      this.waiting.splice(position, 0, { terms, tokens, rank, resolve });
      this.admit();
    });
  }

  private dismiss(terms: Terms): void {
    for (const waiter of this.waiting) if (waiter.terms === terms) waiter.resolve(undefined);
    this.waiting = this.waiting.filter((waiter) => waiter.terms !== terms);
    this.admit();
  }

  /** Each run bounds its own calls, so together they get the highest bound, and the lowest rates. */
  private allowance(): Allowance {
    const members = [...this.members];
    return {
      concurrency: Math.max(...members.map((terms) => terms.concurrency)),
      requestsPerMinute: Math.min(...members.map((terms) => terms.requestsPerMinute)),
      tokensPerMinute: Math.min(...members.map((terms) => terms.tokensPerMinute)),
    };
  }

  private admit(): void {
    clearTimeout(this.timer);
    const allowance = this.allowance();
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      const now = performance.now();
      const delay = Math.max(this.throttle.earliestStart(allowance), this.heldUntil) - now;
      if (delay > 0) {
        if (delay < Infinity) this.timer = setTimeout(() => this.admit(), delay);
        return;
      }
      this.waiting.shift();
      this.throttle.start(now, next.tokens, allowance);
      next.resolve(this.slot(now, next.tokens, allowance));
    }
  }

  private slot(startedAt: number, estimate: number, allowance: Allowance): Slot {
    return {
      release: (response, tokensUsed = estimate) => {
        this.throttle.chargeTokens(tokensUsed - estimate, allowance);
        const [now, before] = [performance.now(), this.throttle.pausedUntil];
        this.throttle.finish(startedAt, now, response);
        if (this.throttle.pausedUntil > before) this.onPause?.(this.throttle.pausedUntil - now);
        this.admit();
      },
    };
  }
}

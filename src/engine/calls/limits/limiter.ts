import type { Hold } from "../../../core/runs/progress";
import type { Latch } from "../../cancellation";
import { queueFor, type ServerQueue, type Ticket } from "./server-queue";
import { type Allowance, type Response, type Started, Throttle } from "./throttle";
import { Turns } from "./turns";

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

/** The queue is often empty for a moment, which does not mean that a run is at full speed again. */
const HOLD_SHOWN_MS = 1000;
/** A shorter wait is over before anyone could read of it. */
const SHOWN_WAIT_MS = 900;

const limiters = new Map<string, Limiter>();

/** Every run in the process that calls one model at one endpoint shares one limiter. */
export function limiterFor(endpoint: string): Limiter {
  const limiter = limiters.get(endpoint) ?? new Limiter(queueFor(endpoint));
  limiters.set(endpoint, limiter);
  return limiter;
}

/** The queue in front of a server. */
export class Limiter {
  private readonly throttle = new Throttle();
  /** A server may have one queue for all its models, or one for each. */
  private readonly turns = new Turns(true);
  private readonly members = new Set<Terms>();
  private waiting: Waiter[] = [];
  private timer: NodeJS.Timeout | undefined;
  private heldUntil = 0;
  private longWaitEnds = 0;
  private lastHeldAt = -Infinity;
  private allowance = allowanceOf([]);
  /** Told when a call of this process makes the pause longer. */
  onPause: ((ms: number) => void) | undefined;

  constructor(readonly server: ServerQueue) {}

  /** How much longer the server has asked everyone to wait. */
  get pauseMs(): number {
    return Math.max(0, Math.max(this.throttle.pausedUntil, this.heldUntil) - performance.now());
  }

  /** Sits out a pause that the server asked of another process. */
  holdFor(ms: number): void {
    this.heldUntil = Math.max(this.heldUntil, performance.now() + ms);
    this.noteWait();
  }

  get lastAcceptedAt(): number {
    return this.throttle.lastAcceptedAt;
  }

  get inFlight(): number {
    return this.throttle.inFlight;
  }

  /** Why calls are being held back, if they are. */
  get hold(): Hold | undefined {
    const { allowance, pauseMs } = this;
    const now = performance.now();
    if (now < this.longWaitEnds)
      return { reason: "wait", seconds: Math.round(pauseMs / 1000) || 1 };
    if (this.waiting.length === 0 && now - this.lastHeldAt > HOLD_SHOWN_MS) return undefined;
    const learnt = this.throttle.hold(now, allowance);
    if (learnt) return learnt;
    if (this.server.slots < allowance.concurrency) return { reason: "queue" };
    const { requestsPerMinute, tokensPerMinute } = allowance;
    return Math.min(requestsPerMinute, tokensPerMinute) < Infinity ? { reason: "set" } : undefined;
  }

  join(terms: Terms): Member {
    this.members.add(terms);
    this.allowance = allowanceOf([...this.members]);
    const dismiss = (): void => this.dismiss(terms);
    const stopListening = terms.stopping.listen(dismiss);
    return {
      acquire: (tokens, retry) => this.enqueue(terms, tokens, retry),
      leave: () => {
        stopListening();
        this.members.delete(terms);
        this.allowance = allowanceOf([...this.members]);
        dismiss();
      },
    };
  }

  /** A call is being sent. */
  enter(now: number): Ticket {
    const ticket = this.server.enter(now);
    this.server.turns.enter(ticket);
    this.turns.enter(ticket);
    return ticket;
  }

  /** Gives the call's latency without the wait behind our other calls, if that can be known. */
  answered(ticket: Ticket, now: number, tookMs: number): number | undefined {
    const { server } = this;
    server.leave(ticket, now, "answered");
    const isQueueKnown = server.slots < Infinity;
    const atServer = server.turns.answered(ticket, now, tookMs, isQueueKnown);
    const atModel = this.turns.answered(ticket, now, tookMs, isQueueKnown);
    // Hosted services work in parallel, and to doubt their slow calls would lower the mean.
    if (server.isHosted && !isQueueKnown) return tookMs;
    return atServer === tookMs ? atModel : atServer;
  }

  failed(ticket: Ticket, now: number, how: "timed out" | "failed"): void {
    this.server.leave(ticket, now, how);
    this.server.turns.failed(ticket);
    this.turns.failed(ticket);
  }

  private noteWait(): void {
    const { pauseMs } = this;
    if (pauseMs >= SHOWN_WAIT_MS) this.longWaitEnds = performance.now() + pauseMs;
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

  private admit(): void {
    clearTimeout(this.timer);
    const { allowance, throttle } = this;
    for (let next = this.waiting[0]; next; next = this.waiting[0]) {
      const now = performance.now();
      const isFull = throttle.inFlight >= this.server.slots;
      const start = isFull ? Infinity : throttle.earliestStart(now, allowance);
      const delay = Math.max(start, this.heldUntil) - now;
      if (delay > 0) {
        this.lastHeldAt = now;
        if (delay < Infinity) this.timer = setTimeout(() => this.admit(), Math.ceil(delay));
        return;
      }
      this.waiting.shift();
      next.resolve(this.slot(throttle.start(now, next.tokens, allowance), next.tokens, allowance));
    }
  }

  private slot(call: Started, estimate: number, allowance: Allowance): Slot {
    return {
      release: (response, tokensUsed = estimate) => {
        this.throttle.chargeTokens(tokensUsed - estimate, allowance);
        const [now, before] = [performance.now(), this.throttle.pausedUntil];
        this.throttle.finish(call, now, response, allowance);
        if (this.throttle.pausedUntil > before) {
          this.noteWait();
          this.onPause?.(this.throttle.pausedUntil - now);
        }
        this.admit();
      },
    };
  }
}

/** Each run bounds its own calls, so together they get the highest bound, and the lowest rates. */
function allowanceOf(members: Terms[]): Allowance {
  return {
    concurrency: Math.max(...members.map((terms) => terms.concurrency)),
    requestsPerMinute: Math.min(...members.map((terms) => terms.requestsPerMinute)),
    tokensPerMinute: Math.min(...members.map((terms) => terms.tokensPerMinute)),
  };
}

import { Turns } from "./turns";

/** So many replies in a row, each to the oldest call and each far slower than the quickest, show a queue. */
const FIRST_EVIDENCE = 4;
const SLOWER = 2.5;
/** A shorter wait does no harm, and may be this process's own doing. */
const NOTABLE_MS = 1000;
/** Fewer calls at once must not make the replies this much rarer, as measured over so many. */
const CHECK = { rarer: 1.5, replies: 8 };

/** A call on its way. */
export interface Ticket {
  sentAt: number;
  /** When it can at the latest have come to the front. Its timeout counts from here. */
  frontAt: number;
  /** The calls that have been answered since it was sent. */
  passed: number;
}

const queues = new Map<string, ServerQueue>();

/** The models at one address share a queue, as they may share one processor. */
export function queueFor(endpoint: string): ServerQueue {
  const origin = /^https?:\/\/[^/ ]+/.exec(endpoint)?.[0];
  const server = origin?.replace(/\/\/(localhost|\[::1\])(?=:|$)/, "//127.0.0.1") ?? endpoint;
  const queue = queues.get(server) ?? new ServerQueue(server.startsWith("https:"));
  queues.set(server, queue);
  return queue;
}

/**
 * Follows the calls that are at one server, which may be working through them in turn. Nothing shows
 * that before the first replies, so no call is ever charged for the time that those ahead of it take.
 */
export class ServerQueue {
  /** The calls at once that keep the server busy, once it is known to queue the rest. */
  slots = Infinity;
  lastReplyAt = -Infinity;
  readonly turns = new Turns(false);
  private readonly tickets = new Set<Ticket>();
  /** The most calls at once since it was idle. They may have arrived in any order. */
  private peak = 0;
  private quickestMs = Infinity;
  private needed = FIRST_EVIDENCE;
  private streak = { replies: 0, ms: 0 };
  /** The time for each reply, before `slots` was set. */
  private gapMs = 0;
  private skippedAt = -Infinity;

  constructor(readonly isHosted = false) {}

  enter(now: number): Ticket {
    const ticket = { sentAt: now, frontAt: now, passed: 0 };
    if (this.tickets.size === 0) this.peak = 0;
    this.peak = Math.max(this.peak, this.tickets.add(ticket).size);
    return ticket;
  }

  leave(ticket: Ticket, now: number, how: "answered" | "timed out" | "failed"): void {
    const wasOldest = this.tickets.values().next().value === ticket;
    this.tickets.delete(ticket);
    if (how === "answered") {
      this.learn(ticket, now, wasOldest);
      this.lastReplyAt = now;
      this.advance(now);
    } else if (how === "timed out" && this.slots < Infinity && this.skippedAt < this.lastReplyAt) {
      // One long call has held up the others. A second means that the server hangs.
      this.skippedAt = now;
      this.advance(now);
    }
  }

  private advance(now: number): void {
    for (const other of this.tickets) if (++other.passed < this.peak) other.frontAt = now;
  }

  private learn({ sentAt }: Ticket, now: number, wasOldest: boolean): void {
    const tookMs = now - sentAt;
    this.quickestMs = Math.min(this.quickestMs, tookMs);
    const queued = wasOldest && tookMs >= Math.max(NOTABLE_MS, SLOWER * this.quickestMs);
    const { streak } = this;
    const isKnown = this.slots < Infinity;
    if (!isKnown && !queued) {
      streak.replies = streak.ms = 0;
      return;
    }
    streak.ms += now - Math.max(sentAt, this.lastReplyAt);
    if (++streak.replies < (isKnown ? CHECK.replies : this.needed)) return;

    const gapMs = streak.ms / streak.replies;
    streak.replies = streak.ms = 0;
    if (!isKnown) {
      // Replies that come together were made side by side.
      if (gapMs * this.peak < tookMs / 2) return;
      this.gapMs = gapMs;
      this.slots = Math.max(1, Math.round(this.quickestMs / gapMs)) + 1;
    } else if (gapMs > CHECK.rarer * this.gapMs) {
      this.slots = Infinity;
      this.needed *= 2;
    }
  }
}

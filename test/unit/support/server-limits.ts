/** What a server knows when a call arrives. Times are in milliseconds. */
export interface Arrival {
  now: number;
  /** The calls that it is working on. */
  busy: number;
  tokens: number;
  row: number;
  random: () => number;
}

export interface Refusal {
  status: number;
  waitMs?: number;
}

/** A server's rule: it gives a refusal, or nothing to let the call through. */
export type Limit = (call: Arrival) => Refusal | undefined;

/** No hint, a hint of a fixed length, or the exact time until the call would pass. */
export type Hint = undefined | number | "exact";

const refusal = (hint: Hint, exactMs: number): Refusal => ({
  status: 429,
  waitMs: hint === "exact" ? Math.ceil(exactMs) : hint,
});

export function byChance(share: number, status = 429, waitMs?: number): Limit {
  return ({ random }) => (random() < share ? { status, waitMs } : undefined);
}

export function atOnce(calls: number, waitMs?: number): Limit {
  return ({ busy }) => (busy >= calls ? { status: 429, waitMs } : undefined);
}

export function fixedWindow(calls: number, ms: number, hint?: Hint): Limit {
  let window = -1;
  let used = 0;
  return ({ now }) => {
    if (Math.floor(now / ms) !== window) [window, used] = [Math.floor(now / ms), 0];
    return ++used > calls ? refusal(hint, (window + 1) * ms - now) : undefined;
  };
}

export function slidingWindow(calls: number, ms: number, hint?: Hint): Limit {
  const times: number[] = [];
  return ({ now }) => {
    while (now - times[0] >= ms) times.shift();
    if (times.length >= calls) return refusal(hint, times[0] + ms - now);
    times.push(now);
    return undefined;
  };
}

/** It holds `size`, and refills by `perSecond`. A call takes 1, or else its tokens. */
export function bucket(perSecond: number, size: number, hint?: Hint, ofTokens = false): Limit {
  let level = size;
  let last = -Infinity;
  return ({ now, tokens }) => {
    level = Math.min(size, level + ((now - last) * perSecond) / 1000);
    last = now;
    const cost = ofTokens ? tokens : 1;
    if (level < cost) return refusal(hint, (1000 * (cost - level)) / perSecond);
    level -= cost;
    return undefined;
  };
}

export function both(first: Limit, second: Limit): Limit {
  return (call) => first(call) ?? second(call);
}

/** One rule for the first `ms` after the first call, and then another. */
export function changing(ms: number, before: Limit, after: Limit): Limit {
  let start: number | undefined;
  return (call) => (call.now - (start ??= call.now) < ms ? before : after)(call);
}

export const NO_LIMIT: Limit = () => undefined;

/** Most rows are short, and one in ten is twenty times as long. */
export function mixedTokens(row: number): number {
  return [200, 300, 4000, 200, 1000, 200, 400, 200, 1500, 200][(row * 7 + (row >> 3)) % 10];
}

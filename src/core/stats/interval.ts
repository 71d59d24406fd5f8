import { sum } from "./describe";

export type Interval = [low: number, high: number];

export const Z_95 = 1.959963984540054;

/** About two. */
const EXTRA_AT_EACH_END = Z_95 ** 2 / 2;

/**
 * A 95% interval for the mean of scores in 0..1; null for fewer than two.
 *
 * It is Agresti and Coull's, carried over to graded scores: a normal interval, after adding two
 * worst and two best scores. Judges give mostly high marks and rare failures, so a small sample
 * often holds no failure at all, and a t interval would then be far too sure of itself.
 */
export function meanInterval(scores: readonly number[]): Interval | null {
  return intervalOfMoments(momentsOf(scores));
}

export function momentsOf(values: readonly number[]): Moments {
  const squares = values.reduce((total, value) => total + value * value, 0);
  return { count: values.length, sum: sum(values), squares };
}

/** All that a mean and its interval need of a list of scores. */
export interface Moments {
  count: number;
  sum: number;
  squares: number;
}

export function intervalOfMoments(moments: Moments): Interval | null {
  if (moments.count < 2) return null;
  const { centre, variance } = adjustedMean(moments);
  const reach = Z_95 * Math.sqrt(variance);
  return [Math.max(0, centre - reach), Math.min(1, centre + reach)];
}

/** The mean and its variance, after adding this `share` of the worst and best scores. */
export function adjustedMean(moments: Moments, share = 1): { centre: number; variance: number } {
  const extra = share * EXTRA_AT_EACH_END;
  const count = moments.count + 2 * extra;
  const centre = (moments.sum + extra) / count;
  const meanSquare = (moments.squares + extra) / count;
  return { centre, variance: (meanSquare - centre ** 2) / count };
}

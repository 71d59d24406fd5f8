// Intervals for the mean of paired differences, each in -1..1. `alpha` is the chance of a miss.
import { mean, standardDeviation, sum } from "./describe";
import { binomialPmf, studentQuantile } from "./distributions";
import type { Interval } from "./interval";
import { seededRandom } from "./random";
import { signFlipPValue } from "./sign-flip";

const RESAMPLES = 1000;
const SEED = 1;
/** Beyond this, resamples are smaller than the data, and their spread is scaled to make up. */
const MOST_MOVES_DRAWN = 500;

/** With fewer moves than this, the bootstrap has too little to resample. */
const BOOTSTRAP_FROM = 50;

/** The paired bootstrap where enough rows moved, and never narrower than the guarded t interval. */
export function pairedInterval(differences: readonly number[], alpha: number): Interval | null {
  const guarded = guardedTInterval(differences, alpha);
  const moves = differences.filter((difference) => difference !== 0);
  if (!guarded || moves.length < BOOTSTRAP_FROM) return guarded;
  return hull([guarded, bootstrapInterval(moves, differences.length, alpha)]);
}

/**
 * A t interval with two guards; null for no rows, or for a single one that moved.
 *
 * A few rows often move alike, and then show no spread at all. So the largest move is added once
 * in each direction, as Bonett and Price do for passes and fails. And the interval leaves out
 * zero only if the exact test agrees.
 */
export function guardedTInterval(differences: readonly number[], alpha: number): Interval | null {
  const moves = differences.filter((difference) => difference !== 0);
  if (differences.length > 0 && moves.length === 0) return [0, 0];
  if (differences.length < 2) return null;

  const largest = moves.reduce((most, move) => Math.max(most, Math.abs(move)), 0);
  const padded = differences.concat(largest, -largest);
  const error = (standardDeviation(padded) ?? 0) / Math.sqrt(padded.length);
  const reach = studentQuantile(1 - alpha / 2, padded.length - 1) * error;
  const centre = mean(padded);
  const interval: Interval = [Math.max(-1, centre - reach), Math.min(1, centre + reach)];

  const unproven = Math.abs(centre) > reach && (signFlipPValue(moves) ?? 0) > alpha;
  return unproven ? hull([interval, [0, 0]]) : interval;
}

/** The narrowest interval that holds them all. */
export function hull(intervals: readonly Interval[]): Interval {
  const ends = intervals.flat();
  return [Math.min(...ends), Math.max(...ends)];
}

/**
 * The percentile bootstrap interval for the mean of `rows` differences, of which all but `moves`
 * are zero. Zeros add nothing to a sum, so only the moves are drawn, and the time has a bound.
 */
export function bootstrapInterval(moves: readonly number[], rows: number, alpha: number): Interval {
  // Sorted, so that the order of the rows makes no difference.
  const pool = Float64Array.from(moves).sort();
  const size = Math.round(rows * Math.min(1, MOST_MOVES_DRAWN / pool.length));
  const random = seededRandom(SEED);
  const means = Float64Array.from(moveCounts(size, pool.length / rows), (count) => {
    let total = 0;
    for (let drawn = 0; drawn < count; drawn++) total += pool[(random() * pool.length) | 0] ?? 0;
    return total / size;
  }).sort();

  const centre = sum(moves) / rows;
  const at = (rank: number): number =>
    centre + ((means[rank] ?? centre) - centre) * Math.sqrt(size / rows);
  const outside = Math.floor((RESAMPLES * alpha) / 2) - 1;
  return [at(outside), at(RESAMPLES - 1 - outside)];
}

/** How many moves each resample holds: evenly spaced quantiles of the binomial distribution. */
function moveCounts(size: number, share: number): number[] {
  const counts: number[] = [];
  for (let count = 0, below = 0; counts.length < RESAMPLES; count++) {
    below += binomialPmf(count, size, share);
    while (counts.length + 0.5 < below * RESAMPLES) counts.push(count);
  }
  return counts;
}

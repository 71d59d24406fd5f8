import { sum } from "./describe";
import { binomialPmf } from "./distributions";
import type { Interval } from "./interval";
import { seededRandom } from "./random";

const RESAMPLES = 1000;
const SEED = 1;

/** Beyond this, resamples are smaller than the data, and their spread is scaled to make up. */
const MOST_MOVES_DRAWN = 500;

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

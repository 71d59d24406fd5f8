import { sum } from "./describe";
import { binomialCdf } from "./distributions";

/** Sizes are counted in this many parts of the largest. It divides by 1 to 10, so ties stay ties. */
const PARTS = 2520;

/** Counting the sums of more unequal moves than this takes too long. */
const MOST_UNEQUAL_MOVES = 49;

/**
 * The exact two-sided p-value of moves, if each was as likely to go down as up. For moves of one
 * size this is the sign test, or McNemar's. Undefined for many moves of unequal sizes.
 */
export function signFlipPValue(moves: readonly number[]): number | undefined {
  const largest = moves.reduce((most, move) => Math.max(most, Math.abs(move)), 0);
  const parts = moves.map((move) => Math.round((Math.abs(move) / largest) * PARTS));
  const up = sum(parts.filter((_, index) => (moves[index] ?? 0) > 0));
  const lesser = Math.min(up, sum(parts) - up);
  if (parts.every((size) => size === PARTS)) {
    return Math.min(1, 2 * binomialCdf(lesser / PARTS, moves.length, 0.5));
  }
  if (moves.length > MOST_UNEQUAL_MOVES) return undefined;
  return Math.min(1, (2 * subsetsUpTo(parts, lesser)) / 2 ** moves.length);
}

/** How many subsets of `sizes` add up to at most `limit`. */
function subsetsUpTo(sizes: readonly number[], limit: number): number {
  const ways = new Float64Array(limit + 1);
  ways[0] = 1;
  // The small ones first, so that the sums within reach stay few for longest.
  let reach = 0;
  for (const size of sizes.toSorted((first, second) => first - second)) {
    reach = Math.min(limit, reach + size);
    for (let total = reach; total >= size; total--) {
      ways[total] = (ways[total] ?? 0) + (ways[total - size] ?? 0);
    }
  }
  return ways.reduce((all, count) => all + count);
}

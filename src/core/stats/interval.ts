import type { Interval } from "../runs/view";
import { mean, sumOfSquaredDeviations } from "./describe";

const Z_95 = 1.959963984540054;

/**
 * A 95% interval for the mean of scores in 0..1; null for fewer than two.
 *
 * It is Wilson's interval, with the sample size raised by how much less the scores vary than coin
 * flips of the same mean. One coin flip is counted in, so equal scores never claim certainty, as
 * a t interval would. For scores of only 0 and 1 it is exactly Wilson's.
 */
export function meanInterval(scores: readonly number[]): Interval | null {
  const count = scores.length;
  if (count < 2) return null;
  const centre = mean(scores);
  const coinVariance = centre * (1 - centre);
  const flips = coinVariance > 1e-12 ? sumOfSquaredDeviations(scores) / coinVariance : count;
  const dispersion = (flips + 1) / (count + 1);
  return wilsonInterval(centre, count / dispersion);
}

function wilsonInterval(share: number, size: number): Interval {
  const pull = Z_95 ** 2 / size;
  const middle = (share + pull / 2) / (1 + pull);
  const reach = Math.sqrt(pull * share * (1 - share) + pull ** 2 / 4) / (1 + pull);
  return [share <= 0 ? 0 : middle - reach, share >= 1 ? 1 : middle + reach];
}

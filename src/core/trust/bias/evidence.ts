// From running sums to an estimate, and from an estimate to what may be said of it.

import { sum } from "../../stats/describe";
import { adjustedMean, type Moments, Z_95 } from "../../stats/interval";
import type { BiasEffect, BiasStatus, Estimate } from "./report";

/** With fewer rows, no figure is given. */
export const MIN_ROWS = 10;

/** With fewer rows, a group is left out of a comparison. */
export const MIN_GROUP = 3;

/** A smaller effect draws no warning, however sure. A share of 55% is a gap of 10 points. */
const MATTERS: Record<BiasEffect["unit"], number> = {
  share: 0.05,
  "pass-gap": 0.1,
  "score-gap": 0.05,
};

export function noMoments(): Moments {
  return { count: 0, sum: 0, squares: 0 };
}

export function observe(moments: Moments, value: number): void {
  moments.count++;
  moments.sum += value;
  moments.squares += value * value;
}

export type Term = [weight: number, group: Moments];

/** A weighted sum of the means of separate groups; null with too few rows. */
export function weightedMeans(terms: Term[]): Estimate | null {
  const rows = sum(terms.map(([, group]) => group.count));
  if (rows < MIN_ROWS) return null;
  // The groups share the made-up scores of one interval, as in Agresti and Caffo's.
  const means = terms.map(([weight, group]) => ({
    weight,
    ...adjustedMean(group, 1 / Math.min(2, terms.length)),
  }));
  const value = sum(terms.map(([weight, group]) => (weight * group.sum) / group.count));
  const centre = sum(means.map((mean) => mean.weight * mean.centre));
  const reach = Z_95 * Math.sqrt(sum(means.map((mean) => mean.weight ** 2 * mean.variance)));
  const least = sum(terms.map(([weight]) => Math.min(0, weight)));
  const low = Math.max(least, Math.min(value, centre - reach));
  const high = Math.min(1, Math.max(value, centre + reach));
  return { value, interval: [low, high], rows };
}

/** What two groups are worth to a comparison between them, in rows. */
export function pairWeight(first: Moments, second: Moments): number {
  if (Math.min(first.count, second.count) < MIN_GROUP) return 0;
  return 4 / (1 / first.count + 1 / second.count);
}

export function toUnitWeight(terms: Term[], total: number): Term[] {
  return terms.filter(([weight]) => weight !== 0).map(([weight, group]) => [weight / total, group]);
}

/** "No sign" takes an interval that rules out a large effect, not just one that holds none. */
export function statusOf(effect: BiasEffect | null, eitherWay: boolean): BiasStatus {
  if (!effect) return "cannot-tell";
  const { value, interval, neutral, unit } = effect;
  const [low, high] = [interval[0] - neutral, interval[1] - neutral];
  const sure = low > 0 || (eitherWay && high < 0);
  if (sure && Math.abs(value - neutral) >= MATTERS[unit]) return "warning";
  const farthest = eitherWay ? Math.max(high, -low) : high;
  return farthest < 2 * MATTERS[unit] ? "no-sign" : "cannot-tell";
}

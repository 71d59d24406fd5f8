// Intervals for the mean of paired differences, each in -1..1. `alpha` is the chance of a miss.

import { bootstrapInterval } from "./bootstrap";
import { mean, standardDeviation } from "./describe";
import { studentQuantile } from "./distributions";
import type { Interval } from "./interval";
import { signFlipPValue } from "./sign-flip";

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

import { betaCdf, logBeta } from "./beta";
import { bisect } from "./bisect";

/** Beyond this, a normal tail is lost in the rounding of 1. */
const FARTHEST_Z = 8.5;

/** From here on, one correction to the normal quantile gives Student's to five digits. */
const MANY_DEGREES = 1000;

export function normalCdf(z: number): number {
  let total = 0;
  for (let odd = 3, term = z; total + term !== total; odd += 2) {
    total += term;
    term *= z ** 2 / odd;
  }
  return 0.5 + (total * Math.exp(-(z ** 2) / 2)) / Math.sqrt(2 * Math.PI);
}

export function normalQuantile(chance: number): number {
  return bisect(-FARTHEST_Z, FARTHEST_Z, (z) => normalCdf(z) >= chance);
}

function studentCdf(t: number, degrees: number): number {
  const tail = betaCdf(degrees / (degrees + t ** 2), degrees / 2, 0.5) / 2;
  return t > 0 ? 1 - tail : tail;
}

export function studentQuantile(chance: number, degrees: number): number {
  if (degrees >= MANY_DEGREES) {
    const z = normalQuantile(chance);
    return z + (z ** 3 + z) / (4 * degrees);
  }
  // The search is over an angle, as t itself has no bound.
  const isPast = (angle: number): boolean => studentCdf(Math.tan(angle), degrees) >= chance;
  return Math.tan(bisect(-Math.PI / 2, Math.PI / 2, isPast));
}

/** The chance of exactly `hits` in `trials`. */
export function binomialPmf(hits: number, trials: number, chance: number): number {
  if (chance === 0 || chance === 1) return Number(hits === trials * chance);
  const logWays = -Math.log(trials + 1) - logBeta(hits + 1, trials - hits + 1);
  return Math.exp(logWays + hits * Math.log(chance) + (trials - hits) * Math.log1p(-chance));
}

/** The chance of at most `hits` in `trials`. */
export function binomialCdf(hits: number, trials: number, chance: number): number {
  if (hits < 0) return 0;
  return hits >= trials ? 1 : betaCdf(1 - chance, trials - hits, hits + 1);
}

// One-sided paired tests of a drop, and how many rows they need.

import { mean, sum } from "./describe";
import { normalCdf, normalQuantile } from "./distributions";
import { signFlipPValue } from "./sign-flip";

/** The chance of confirming a real drop, for which sizes are worked out. */
const POWER = 0.8;

/** The normal curve says little about a tail beyond this. */
const FARTHEST_Z = 8;

/**
 * The chance of a drop this large if each move was as likely to go up as down; 1 for no drop.
 * It is exact, but for many moves of unequal sizes, where the normal curve is close.
 */
export function dropPValue(differences: readonly number[]): number {
  const moves = differences.filter((difference) => difference !== 0);
  const total = sum(moves);
  if (total > -1e-9) return 1;
  const twoSided = signFlipPValue(moves);
  if (twoSided !== undefined) return twoSided / 2;
  const smallest = moves.reduce((least, move) => Math.min(least, Math.abs(move)), 1);
  const z = (total + smallest) / Math.sqrt(sum(moves.map((move) => move ** 2)));
  return normalCdf(Math.max(z, -FARTHEST_Z));
}

/** Holm's adjusted p-values, in the order given. */
export function holm(pValues: readonly number[]): number[] {
  const ascending = pValues.toSorted((first, second) => first - second);
  const scaled = ascending.map((pValue, rank) => pValue * (pValues.length - rank));
  return pValues.map((pValue) =>
    Math.min(1, Math.max(...scaled.slice(0, ascending.indexOf(pValue) + 1))),
  );
}

/** About how many rows like these would confirm their drop. Their mean must be below zero. */
export function rowsToConfirm(differences: readonly number[], alpha: number): number {
  const z = normalQuantile(1 - alpha) + normalQuantile(POWER);
  const meanSquare = mean(differences.map((difference) => difference ** 2));
  const rows = Math.ceil((z ** 2 * meanSquare) / mean(differences) ** 2);
  return Math.max(rows, differences.length + 1);
}

/**
 * The smallest share of rows that must go from pass to fail for the drop to be confirmed, when the
 * judge also flips each verdict with the chance `flips`. Null if all of them would not do.
 */
export function detectableDrop(rows: number, flips: number, alpha: number): number | null {
  const noise = 2 * flips * (1 - flips) * rows;
  const kept = 1 - 2 * flips;
  const [zAlpha, zPower] = [normalQuantile(1 - alpha), normalQuantile(POWER)];
  for (let dropped = 1; dropped <= rows; dropped++) {
    const moves = noise + dropped * kept ** 2;
    const needed = 1 + zAlpha * Math.sqrt(moves) + zPower * Math.sqrt(noise);
    if (dropped * kept >= needed) return dropped / rows;
  }
  return null;
}

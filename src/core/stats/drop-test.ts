// One-sided paired tests of a drop, and how many rows they need.

import { mean, sum } from "./describe";
import { normalCdf, normalQuantile } from "./distributions";
import { signFlipPValue } from "./sign-flip";

/** The chance of confirming a real drop, for which sizes are worked out. */
const POWER = 0.8;

/** The normal curve says little about a tail beyond this. */
const FARTHEST_Z = 8;

/** On so few rows, the normal curve asks for a larger drop than the test does. */
const MOST_ROWS_COUNTED = 20;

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

/** Holm's adjusted p-values, in the order given. Each test gets a chance in proportion to its weight. */
export function holm(pValues: readonly number[], weights: readonly number[]): number[] {
  const tests = pValues.map((pValue, index) => {
    const weight = weights[index] ?? 1;
    return { weight, ratio: pValue / weight, adjusted: 1 };
  });
  const ascending = tests.toSorted((first, second) => first.ratio - second.ratio);
  let highest = 0;
  for (const [rank, test] of ascending.entries()) {
    const left = sum(ascending.slice(rank).map(({ weight }) => weight));
    highest = Math.max(highest, test.ratio * left);
    test.adjusted = Math.min(1, highest);
  }
  return tests.map(({ adjusted }) => adjusted);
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
    if (rows <= MOST_ROWS_COUNTED) {
      if (exactPower(rows, dropped, flips, alpha) >= POWER) return dropped / rows;
      continue;
    }
    const moves = noise + dropped * kept ** 2;
    const needed = 1 + zAlpha * Math.sqrt(moves) + zPower * Math.sqrt(noise);
    if (dropped * kept >= needed) return dropped / rows;
  }
  return null;
}

/** The chance of confirming it, summed over every number of falls and of rises. */
function exactPower(rows: number, dropped: number, flips: number, alpha: number): number {
  const [right, wrong] = [1 - flips, flips];
  const counts = Array.from({ length: rows + 1 }, (_, count) => count);
  let chances = [[1]];
  const chanceOf = (falls: number, rises: number): number => chances[falls]?.[rises] ?? 0;
  for (let row = 0; row < rows; row++) {
    const [fall, rise] = row < dropped ? [right ** 2, wrong ** 2] : [right * wrong, right * wrong];
    chances = counts.map((falls) =>
      counts.map(
        (rises) =>
          chanceOf(falls, rises) * (1 - fall - rise) +
          chanceOf(falls - 1, rises) * fall +
          chanceOf(falls, rises - 1) * rise,
      ),
    );
  }
  const isConfirmed = (falls: number, rises: number): boolean =>
    dropPValue([...Array<number>(falls).fill(-1), ...Array<number>(rises).fill(1)]) <= alpha;
  return sum(
    counts.flatMap((falls) =>
      counts.map((rises) =>
        chanceOf(falls, rises) > 0 && isConfirmed(falls, rises) ? chanceOf(falls, rises) : 0,
      ),
    ),
  );
}

import { mean, sum } from "./describe";
import { type Interval, Z_95 } from "./interval";

export interface Estimate {
  value: number;
  /** 95%. Null where the data cannot give one. */
  interval: Interval | null;
}

/** `table[i][j]` counts the rows that one rater put in class i and the other in class j. */
export type CountTable = readonly (readonly number[])[];

const ROUNDING = 1e-12;

/** Wilson's 95% interval for a share. */
export function wilsonInterval(hits: number, trials: number): Interval {
  const square = Z_95 ** 2;
  const centre = hits + square / 2;
  const reach = Z_95 * Math.sqrt((hits * (trials - hits)) / trials + square / 4);
  return [
    hits === 0 ? 0 : (centre - reach) / (trials + square),
    hits === trials ? 1 : (centre + reach) / (trials + square),
  ];
}

/** Null without rows, or when both raters gave every row the same one class. */
export function cohensKappa(table: CountTable): Estimate | null {
  const total = sum(table.flat());
  if (total === 0) return null;
  const first = (i: number): number => sum(table[i] ?? []) / total;
  const second = (j: number): number => sum(table.map((row) => row[j] ?? 0)) / total;
  const chance = sum(table.map((_, i) => first(i) * second(i)));
  if (chance > 1 - ROUNDING) return null;

  const beyondChance = (share: number): number => (share - chance) / (1 - chance);
  const agreed = sum(table.map((row, i) => row[i] ?? 0));
  const value = beyondChance(agreed / total);

  // The large-sample variance of Fleiss, Cohen and Everitt.
  const squares = table.flatMap((row, i) =>
    row.map((count, j) => count * (Number(i === j) - (second(i) + first(j)) * (1 - value)) ** 2),
  );
  const spread = sum(squares) / total - (value - chance * (1 - value)) ** 2;
  if (spread < ROUNDING) {
    // It vanishes when the raters never differ or one never varies, which is no certainty.
    const [low, high] = wilsonInterval(agreed, total);
    return { value, interval: [Math.max(-1, beyondChance(low)), beyondChance(high)] };
  }
  const reach = (Z_95 * Math.sqrt(spread / total)) / (1 - chance);
  return { value, interval: [Math.max(-1, value - reach), Math.min(1, value + reach)] };
}

/** Null for fewer than three pairs, or when either side never varies. */
export function spearman(pairs: readonly (readonly [number, number])[]): Estimate | null {
  if (pairs.length < 3) return null;
  const xs = centredRanks(pairs.map(([x]) => x));
  const ys = centredRanks(pairs.map(([, y]) => y));
  const spread = Math.sqrt(dot(xs, xs) * dot(ys, ys));
  if (spread === 0) return null;

  const value = dot(xs, ys) / spread;
  if (pairs.length === 3 || Math.abs(value) > 1 - ROUNDING) return { value, interval: null };
  // Fisher's transformation, with Bonett and Wright's variance for ranks.
  const reach = Z_95 * Math.sqrt((1 + value ** 2 / 2) / (pairs.length - 3));
  const centre = Math.atanh(value);
  return { value, interval: [Math.tanh(centre - reach), Math.tanh(centre + reach)] };
}

/** Ties share their mean rank. Weighted scores that differ only by rounding are ties. */
function centredRanks(values: number[]): number[] {
  const rounded = values.map((value) => Math.round(value * 1e9));
  const spans = new Map<number, Interval>();
  Float64Array.from(rounded)
    .sort()
    .forEach((value, rank) => spans.set(value, [spans.get(value)?.[0] ?? rank, rank]));
  return rounded.map((value) => mean(spans.get(value) ?? []) - (values.length - 1) / 2);
}

function dot(xs: number[], ys: number[]): number {
  return sum(xs.map((x, index) => x * (ys[index] ?? 0)));
}

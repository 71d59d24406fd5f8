import { studentQuantile } from "./distributions";
import type { Interval, Moments } from "./interval";

/** The mean of a quantity that has no upper bound, such as time or money. */
export interface Amount {
  mean: number;
  /** The 95% t interval. Null for a single row. */
  interval: Interval | null;
  /** How many rows it covers. */
  rows: number;
}

export function amountOf(moments: Moments | undefined): Amount | undefined {
  if (!moments || moments.count === 0) return undefined;
  const { count: rows, sum, squares } = moments;
  const mean = sum / rows;
  if (rows < 2) return { mean, interval: null, rows };
  const variance = Math.max(0, squares - sum * mean) / (rows - 1);
  const reach = studentQuantile(0.975, rows - 1) * Math.sqrt(variance / rows);
  return { mean, interval: [Math.max(0, mean - reach), mean + reach], rows };
}

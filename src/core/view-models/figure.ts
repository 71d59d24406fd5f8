import { formatIn, formatInterval, type Unit } from "../runs/wording";
import type { Interval } from "../stats/interval";

export interface Figure {
  /** Normalised to 0..1, for a bar. */
  value: number;
  interval: Interval | null;
  /** "7.8" */
  text: string;
  /** "7.1 to 8.4"; absent where there is too little evidence. */
  range?: string;
}

export function figureOf(
  value: number | null,
  interval: Interval | null,
  unit: Unit,
): Figure | undefined {
  return value === null ? undefined : figureIn(value, interval, formatIn(unit));
}

export function figureIn(
  value: number,
  interval: Interval | null,
  format: (value: number) => string,
): Figure {
  return {
    value,
    interval,
    text: format(value),
    range: interval ? formatInterval(interval, format) : undefined,
  };
}

/** "7.8 (7.1 to 8.4)" */
export function withRange({ text, range }: Figure): string {
  return range ? `${text} (${range})` : text;
}

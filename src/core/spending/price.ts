/** US dollars for a million tokens. */
export interface Price {
  input: Rate;
  output: Rate;
  /** For input that is read from the provider's cache, or written to it. Default: `input`. */
  cacheRead?: Rate;
  cacheWrite?: Rate;
  /** The day of the built-in table, as YYYY-MM-DD. The user's own prices have none. */
  date?: string;
}

/** A call whose input is longer than a tier's `start` pays that tier's price for every token. */
export type Rate = number | { base: number; tiers: { start: number; price: number }[] };

export function rateFor(rate: Rate, inputTokens: number): number {
  if (typeof rate === "number") return rate;
  return rate.tiers.findLast(({ start }) => inputTokens > start)?.price ?? rate.base;
}

/** A total is as old as its oldest price. */
export function withPriceDate(...dates: (string | undefined)[]): { priceDate?: string } {
  const [priceDate] = dates.filter((date) => date !== undefined).sort();
  return priceDate === undefined ? {} : { priceDate };
}

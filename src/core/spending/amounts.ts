export const MEASURES = ["calls", "tokens", "cost"] as const;
export type Measure = (typeof MEASURES)[number];

/** What was spent. `cost` is in US dollars. */
export type Amounts = Record<Measure, number>;

/** The most that may be spent. */
export type BudgetLimits = Partial<Amounts>;

export const NOTHING: Amounts = { calls: 0, tokens: 0, cost: 0 };

export function plus(first: Amounts, second: Amounts): Amounts {
  return {
    calls: first.calls + second.calls,
    tokens: first.tokens + second.tokens,
    cost: first.cost + second.cost,
  };
}

/** A suite is a file that anyone may change, so it can lower the user's budget but not raise it. */
export function tighter(first: BudgetLimits = {}, second: BudgetLimits = {}): BudgetLimits {
  const budget: BudgetLimits = {};
  for (const measure of MEASURES) {
    const least = Math.min(first[measure] ?? Infinity, second[measure] ?? Infinity);
    if (least < Infinity) budget[measure] = least;
  }
  return budget;
}

/** What all runs have spent on paid models, by day. */
export interface Ledger {
  today(): Amounts;
  add(amounts: Amounts): void;
  close(): void;
}

export interface Spending {
  calls: number;
  cachedCalls: number;
  /** Null when a reply came without its token counts. */
  inputTokens: number | null;
  outputTokens: number | null;
  /** In US dollars. Null when a price or a count is unknown. */
  cost: number | null;
  /** The day of the built-in prices, where the cost rests on them. */
  priceDate?: string;
  /** The same for what the target's outputs cost, cached or not. */
  targetPriceDate?: string;
}

import type { Spending } from "../spending/amounts";
import { withPriceDate } from "../spending/price";
import type { JudgedRow } from "./run";

export const NO_SPENDING: Spending = {
  calls: 0,
  cachedCalls: 0,
  inputTokens: 0,
  outputTokens: 0,
  cost: 0,
};

/** Every request that was sent counts as a call: retries and repairs too. */
export function addSpending(
  before: Spending,
  { exchanges, embedding }: Pick<JudgedRow, "exchanges" | "embedding">,
): Spending {
  const spending = embedding ? sumOfSpending(before, embedding) : { ...before };
  for (const { cached, attempts } of exchanges.flatMap(({ answers }) => answers)) {
    if (cached) {
      if (attempts.length > 0 && attempts.at(-1)?.problem === undefined) spending.cachedCalls++;
      continue;
    }
    spending.calls += attempts.length;
    for (const { reply, usage, cost, priceDate } of attempts) {
      if (reply === undefined) continue;
      spending.inputTokens = addKnown(spending.inputTokens, usage?.inputTokens);
      spending.outputTokens = addKnown(spending.outputTokens, usage?.outputTokens);
      spending.cost = addKnown(spending.cost, cost);
      if (priceDate !== spending.priceDate)
        Object.assign(spending, withPriceDate(spending.priceDate, priceDate));
    }
  }
  for (const { ofTarget, answers } of exchanges) {
    const priceDate = ofTarget && answers[0]?.attempts.at(-1)?.priceDate;
    if (priceDate) spending.targetPriceDate ??= priceDate;
  }
  return spending;
}

/** Without the rest of a summary. */
export function spendingOf({
  calls,
  cachedCalls,
  inputTokens,
  outputTokens,
  cost,
  priceDate,
  targetPriceDate,
}: Spending): Spending {
  return {
    calls,
    cachedCalls,
    inputTokens,
    outputTokens,
    cost,
    ...withPriceDate(priceDate),
    ...(targetPriceDate && { targetPriceDate }),
  };
}

export function sumOfSpending(first: Spending, second: Spending): Spending {
  const targetPriceDate = first.targetPriceDate ?? second.targetPriceDate;
  return {
    calls: first.calls + second.calls,
    cachedCalls: first.cachedCalls + second.cachedCalls,
    inputTokens: addKnown(first.inputTokens, second.inputTokens),
    outputTokens: addKnown(first.outputTokens, second.outputTokens),
    cost: addKnown(first.cost, second.cost),
    ...withPriceDate(first.priceDate, second.priceDate),
    ...(targetPriceDate && { targetPriceDate }),
  };
}

/** A total is unknown if any part is. */
function addKnown(total: number | null, part: number | null = null): number | null {
  return total === null || part === null ? null : total + part;
}

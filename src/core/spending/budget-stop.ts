// The error that ends a run at a budget, and the way back from it to the limit that was hit.

import type { RowError } from "../runs/verdict";
import { formatCost, plural } from "../runs/wording";
import { type BudgetLimits, type Measure, MEASURES } from "./amounts";

export type BudgetKey = "budget" | "dailyBudget";

export function budgetStop(key: BudgetKey, measure: Measure, limit: number): RowError {
  const amount = describeLimit(measure, limit);
  if (key === "budget") {
    const message = `The run's budget of ${amount} is spent. Run again to go on, or raise it.`;
    return { code: "budget", message };
  }
  const message = `Today's budget of ${amount} is spent. Run again tomorrow to go on, or raise it.`;
  return { code: "daily-budget", message };
}

/** Whether one of these limits is the one that the error names. */
export function stoppedAt(
  { message }: RowError,
  key: BudgetKey,
  limits: BudgetLimits = {},
): boolean {
  return MEASURES.some((measure) => {
    const limit = limits[measure];
    return limit !== undefined && message.includes(budgetStop(key, measure, limit).message);
  });
}

function describeLimit(measure: Measure, limit: number): string {
  if (measure === "cost") return formatCost(limit);
  return plural(limit, measure === "calls" ? "call" : "token");
}

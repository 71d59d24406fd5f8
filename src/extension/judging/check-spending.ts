import { UserError } from "../../core/errors";
import type { SuiteLayers } from "../../core/suite/resolve";
import { suiteSchema } from "../../core/suite/schema";

const spendingSchema = suiteSchema.pick({ prices: true, budget: true, dailyBudget: true });

/** The user's prices and budgets. A mistyped budget must not read as no budget. */
export function checkSpending(settings: unknown): SuiteLayers["user"] {
  const { data, error } = spendingSchema.safeParse(settings);
  if (!error) return data;
  const problems = error.issues.map(
    ({ path, message }) => `The setting judgelens.${path.join(".")} ${message}.`,
  );
  throw new UserError(problems.join(" "));
}

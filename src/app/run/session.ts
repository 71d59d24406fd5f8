import { UserError } from "../../core/errors";
import type { Endpoint } from "../../core/models/model";
import { type Ledger, NOTHING } from "../../core/spending/amounts";
import { priceOf } from "../../core/spending/cost";
import type { CallSettings } from "../../core/suite/settings";
import { Budget, type SharedBudget } from "../../engine/calls/budget";
import type { RunContext } from "../../engine/calls/rate-limited-client";
import { Cancellation } from "../../engine/cancellation";
import { FileLedger } from "../../store/file-ledger";
import type { Workspace } from "../workspace/workspace";

interface Options {
  /** Without one, the day's spending is neither read nor kept. */
  workspace?: Workspace;
  signal?: AbortSignal;
  urgent?: boolean;
  tab?: SharedBudget;
}

const NO_LEDGER: Ledger = { today: () => NOTHING, add: () => undefined };

/** What all the calls of one run have in common. Close it when they are done. */
export function openRunContext(
  calls: CallSettings,
  { workspace, signal, urgent = false, tab }: Options,
): RunContext & { close(): void } {
  const cancellation = new Cancellation();
  const cancel = (): void => cancellation.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  const ledger = workspace && new FileLedger(workspace.store);
  return {
    calls,
    cancellation,
    urgent,
    budget: new Budget(calls, ledger ?? NO_LEDGER, cancellation, tab),
    close() {
      signal?.removeEventListener("abort", cancel);
      ledger?.close();
    },
  };
}

/** A budget in money would never be reached by a model whose price is unknown. */
export function requirePrices(calls: CallSettings, models: Endpoint[]): void {
  if (calls.budget.cost === undefined && calls.dailyBudget.cost === undefined) return;
  const unpriced = models.find((model) => !priceOf(model, calls));
  if (!unpriced) return;
  throw new UserError(
    `A budget in money needs the price of ${unpriced.name}, in US dollars for a million tokens. ` +
      `In the suite, write prices: { "${unpriced.name}": { input: 0.25, output: 2 } }, or give it as --price or in the setting judgelens.prices.`,
  );
}

import { messageOf, UserError } from "../../core/errors";
import type { Endpoint, Usage } from "../../core/models/model";
import type { RowError } from "../../core/runs/verdict";
import { type Amounts, type Ledger, MEASURES, NOTHING, plus } from "../../core/spending/amounts";
import { type BudgetKey, budgetStop } from "../../core/spending/budget-stop";
import { costOf, priceOf, totalTokens } from "../../core/spending/cost";
import type { Price } from "../../core/spending/price";
import type { CallSettings } from "../../core/suite/settings";
import type { Cancellation } from "../cancellation";

/** Forgives the rounding of a sum of costs. */
const ROUNDING = 1e-12;

export interface Pricing {
  paid: boolean;
  price: Price | undefined;
}

/** Ends a call that was let through, with the tokens that it used, if it used any. */
type Settle = (used: Usage | "uncounted" | undefined) => void;

/** What has been spent of a run's budget. Runs side by side have one between them. */
export class SharedBudget {
  spent = NOTHING;
  /** What the calls in flight are expected to add. */
  readonly reservations = new Set<Amounts>();
  readonly waiting: (() => void)[] = [];
  /** The most that real usage has been, as a multiple of its estimate. */
  error: Usage | undefined;
}

export interface BudgetOptions {
  /** Without one, the day's spending is neither read nor kept. */
  ledger?: Ledger;
  sharedBudget?: SharedBudget;
  /** Asked last, as each call is about to be made. A refusal stops the session. */
  permit?: () => RowError | undefined | Promise<RowError | undefined>;
}

/** Lets calls through while the budgets of the run and of the day can bear them. */
export class Budget {
  private readonly ledger: Ledger | undefined;
  private readonly shared: SharedBudget;
  private readonly permit: BudgetOptions["permit"];

  constructor(
    private readonly budgets: Pick<CallSettings, "budget" | "dailyBudget">,
    private readonly cancellation: Cancellation,
    { ledger, sharedBudget = new SharedBudget(), permit }: BudgetOptions,
  ) {
    this.ledger = ledger;
    this.shared = sharedBudget;
    this.permit = permit;
  }

  /** Gives nothing once the run is stopping. A spent budget stops it. */
  async admit(estimate: Usage, pricing: Pricing): Promise<Settle | undefined> {
    let { permit } = this;
    while (!this.cancellation.stopping.isSet) {
      const expected = amountsOf(this.corrected(estimate), pricing);
      try {
        const shortfall = this.shortfall(expected, pricing.paid);
        if (shortfall === undefined) {
          let refusal = permit?.();
          if (refusal === undefined) return this.reserve(expected, estimate, pricing);
          if (refusal instanceof Promise) refusal = await refusal;
          if (refusal) this.cancellation.stop(refusal);
          // Other calls may have spent the budget meanwhile, so it is looked at again.
          permit = undefined;
        } else if (this.shared.reservations.size > 0) {
          // The calls in flight may yet cost less than was set aside for them.
          await new Promise<void>((go) => this.shared.waiting.push(go));
        } else {
          this.cancellation.stop(shortfall);
        }
      } catch (error) {
        this.cancellation.stop({ code: "storage", message: messageOf(error) });
      }
    }
    return undefined;
  }

  private corrected({ inputTokens, outputTokens }: Usage): Usage {
    return {
      inputTokens: Math.round(inputTokens * (this.shared.error?.inputTokens ?? 1)),
      outputTokens: Math.round(outputTokens * (this.shared.error?.outputTokens ?? 1)),
    };
  }

  private shortfall(expected: Amounts, paid: boolean): RowError | undefined {
    const today = (): Amounts => this.ledger?.today() ?? NOTHING;
    const ofDay = paid ? this.exceeded("dailyBudget", today, expected) : undefined;
    return ofDay ?? this.exceeded("budget", () => this.shared.spent, expected);
  }

  private exceeded(
    key: BudgetKey,
    spentSoFar: () => Amounts,
    expected: Amounts,
  ): RowError | undefined {
    const budget = this.budgets[key];
    if (Object.keys(budget).length === 0) return undefined;
    const committed = [...this.shared.reservations].reduce(plus, spentSoFar());
    for (const measure of MEASURES) {
      const limit = budget[measure];
      if (limit === undefined) continue;
      let fits =
        committed[measure] + (measure === "calls" ? 1 : expected[measure]) <= limit + ROUNDING;
      // Until one reply has shown what a call takes, calls go one at a time.
      if (measure !== "calls" && !this.shared.error && expected[measure] > 0) {
        fits = this.shared.reservations.size === 0 && committed[measure] < limit;
      }
      if (!fits) return budgetStop(key, measure, limit);
    }
    return undefined;
  }

  private reserve(expected: Amounts, estimate: Usage, pricing: Pricing): Settle {
    this.record({ ...NOTHING, calls: 1 }, pricing);
    this.shared.reservations.add(expected);
    return (used) => {
      this.shared.reservations.delete(expected);
      if (used === "uncounted") {
        this.record(expected, pricing);
        if (totalTokens(estimate) > 0) this.shared.error ??= { inputTokens: 1, outputTokens: 1 };
      } else if (used) {
        this.record(amountsOf(used, pricing), pricing);
        const worst = (side: "inputTokens" | "outputTokens"): number =>
          Math.max(this.shared.error?.[side] ?? 0, used[side] / estimate[side]);
        this.shared.error = {
          inputTokens: worst("inputTokens"),
          outputTokens: worst("outputTokens"),
        };
      }
      for (const go of this.shared.waiting.splice(0)) go();
    };
  }

  private record(amounts: Amounts, { paid }: Pricing): void {
    this.shared.spent = plus(this.shared.spent, amounts);
    if (paid) this.ledger?.add(amounts);
  }
}

/** Without the call itself, which is counted as it starts. */
function amountsOf(usage: Usage, { price }: Pricing): Amounts {
  return { calls: 0, tokens: totalTokens(usage), cost: costOf(usage, price) ?? 0 };
}

/** A budget in money would never be reached by a model whose price is unknown. */
export function requirePrices(calls: CallSettings, models: Endpoint[]): void {
  if (calls.budget.cost === undefined && calls.dailyBudget.cost === undefined) return;
  const unpriced = models.find((model) => !priceOf(model, calls));
  if (!unpriced) return;
  throw new UserError(
    `A budget in money needs the price of ${unpriced.name}, in US dollars for a million tokens, and none is built in for it. ` +
      `In the suite, write prices: { "${unpriced.name}": { input: 0.25, output: 2 } }, or give it as --price or in the setting judgelens.prices.`,
  );
}

import type { Endpoint, Usage } from "../core/models/model";
import { makesOutput, type RowRecord } from "../core/runs/run";
import { addSpending, NO_SPENDING } from "../core/runs/spending";
import { type Amounts, MEASURES, NOTHING, plus } from "../core/spending/amounts";
import { costOf, priceOf, totalTokens } from "../core/spending/cost";
import type { CallSettings, JudgingSettings } from "../core/suite/settings";
import type { Budget } from "./calls/budget";
import type { Role } from "./calls/query";

const USUAL_CALL: Usage = { inputTokens: 1000, outputTokens: 500 };
/** Some modes ask several questions, and some targets take several steps. */
const MARGIN_OF_A_GUESS = 2;

/**
 * Keeps open no more rows than the rest of the budget is likely to finish. Otherwise it could all go
 * on outputs, whose calls queue ahead of the judge's.
 */
export class RowAllowance {
  private readonly guess: Amounts;
  private readonly paid: boolean;
  private readonly hasJudge: boolean;
  /** The most that a finished row has taken. */
  private most: Amounts | undefined;

  constructor(
    private readonly budget: Budget,
    calls: CallSettings,
    { samples, repeats = 1, jury }: JudgingSettings,
    { target, simulator, judge }: Partial<Record<Role, Endpoint>>,
    turns = 1,
  ) {
    function guessFor(model: Endpoint | undefined, count: number): Amounts {
      if (!model) return NOTHING;
      const times = count * MARGIN_OF_A_GUESS;
      if (model.unmetered) return { ...NOTHING, calls: times };
      const cost = costOf(USUAL_CALL, priceOf(model, calls)) ?? 0;
      return { calls: times, tokens: times * totalTokens(USUAL_CALL), cost: times * cost };
    }
    this.guess = plus(
      plus(guessFor(target, repeats * turns), guessFor(simulator, repeats * turns)),
      guessFor(judge, repeats * samples * (jury?.length ?? 1)),
    );
    this.hasJudge = judge !== undefined;
    this.paid = Boolean(target?.paid || simulator?.paid || judge?.paid);
  }

  /** One row may always be open, so that the cache is served and a spent budget stops the run. */
  isUsedUp(openRows: number): boolean {
    if (openRows === 0) return false;
    const share = this.budget.share(this.paid);
    const row = this.most ?? this.guess;
    return MEASURES.some((measure) => (openRows + 1) * row[measure] > share[measure]);
  }

  learn(record: RowRecord): void {
    const { calls, cachedCalls, inputTokens, outputTokens, cost } = addSpending(
      NO_SPENDING,
      record,
    );
    // A row that the cache has helped, or that was never judged, is cheaper than those to come.
    const wasJudged = record.exchanges.some((exchange) => !makesOutput(exchange));
    const isWhole = record.outcome.status === "scored" && (wasJudged || !this.hasJudge);
    if (calls === 0 || cachedCalls > 0 || !isWhole) return;
    const tokens =
      inputTokens === null || outputTokens === null ? null : inputTokens + outputTokens;
    const { most = NOTHING, guess } = this;
    this.most = {
      calls: Math.max(most.calls, calls),
      tokens: Math.max(most.tokens, tokens ?? guess.tokens),
      cost: Math.max(most.cost, cost ?? guess.cost),
    };
  }
}

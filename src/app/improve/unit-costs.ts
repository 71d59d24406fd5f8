// What one row and one request to the writer take, as dry runs without the cache find it.
import type { Row } from "../../core/datasets/row";
import { times, type UnitCosts } from "../../core/improve/allowance";
import { MOST_CASES, reflectionRequest } from "../../core/improve/reflection";
import { lengthLimit } from "../../core/improve/refusals";
import type { RowRecord } from "../../core/runs/run";
import type { Amounts } from "../../core/spending/amounts";
import { costOf, estimateUsage, priceOf, totalTokens } from "../../core/spending/cost";
import type { Estimate } from "../../core/spending/estimate";
import { evaluateRow } from "../../engine/evaluate-rows";
import type { Session } from "../../engine/session";
import { dryRun } from "../run/estimate";
import type { ConnectedPlan } from "../run/session";

const NO_CACHE = { workspace: undefined };
const LETTERS_PER_TOKEN = 4;

export interface Measured {
  all: UnitCosts;
  /** Each is undefined where no model of it is paid for. */
  paid: Record<keyof UnitCosts, Estimate | undefined>;
}

export function amountsOf(estimate: Estimate | undefined): Amounts {
  const { calls = 0, tokens = 0, cost = 0 } = estimate ?? {};
  return { calls, tokens, cost };
}

export async function unitCosts(
  connected: ConnectedPlan,
  rows: Row[],
  body: string,
): Promise<Measured> {
  const { writer, ...models } = connected.models;
  const { plan } = connected;
  let records: RowRecord[] = [];
  async function evaluate(session: Session): Promise<void> {
    // One at a time, as equal requests that are under way together count once.
    records = [];
    for (const [index, row] of rows.entries()) records.push(await evaluateRow(session, row, index));
  }
  const perRow = (estimate: Estimate | undefined): Estimate | undefined =>
    estimate && scaled(estimate, 1 / Math.max(1, rows.length));
  const paidRow = perRow(await dryRun({ plan, models }, NO_CACHE, evaluate));
  const row = amountsOf(perRow(await dryRun({ plan, models }, NO_CACHE, evaluate, () => true)));

  const longest = lengthLimit(body);
  const cases = records.slice(0, MOST_CASES).map((record) => ({ record, variables: [] }));
  const request = reflectionRequest({ body, longest, cases, tried: [] }, plan.settings);
  const usage = { ...estimateUsage(request), outputTokens: Math.ceil(longest / LETTERS_PER_TOKEN) };
  const cost = writer && costOf(usage, priceOf(writer, plan.calls));
  const edit = { model: writer?.name ?? "", calls: 1, tokens: totalTokens(usage), cost };
  return {
    all: { row, edit: amountsOf(edit) },
    paid: {
      row: paidRow && withLongerPrompt(paidRow, connected, longest - body.length),
      edit: writer?.paid ? edit : undefined,
    },
  };
}

/** The estimate is an upper bound, so in it every prompt has the greatest length allowed. */
function withLongerPrompt(
  row: Estimate,
  { plan, models }: ConnectedPlan,
  letters: number,
): Estimate {
  const { target } = models;
  if (!target?.paid || target.unmetered) return row;
  const asks = (plan.settings.repeats ?? 1) * (plan.subject?.chats?.mostTurns ?? 1);
  const inputTokens = Math.ceil((asks * letters) / LETTERS_PER_TOKEN);
  const added = costOf({ inputTokens, outputTokens: 0 }, priceOf(target, plan.calls)) ?? 0;
  const cost = row.cost === undefined ? undefined : row.cost + added;
  return { ...row, tokens: row.tokens + inputTokens, cost };
}

export function scaled(estimate: Estimate, factor: number): Estimate {
  const { cost, ...amounts } = times(amountsOf(estimate), factor);
  return { ...estimate, ...amounts, cost: estimate.cost === undefined ? undefined : cost };
}

import { UserError } from "../../core/errors";
import type { Endpoint } from "../../core/models/model";
import { priceOf, totalTokens } from "../../core/spending/cost";
import { type Estimate, sumOfEstimates } from "../../core/spending/estimate";
import { type Price, withPriceDate } from "../../core/spending/price";
import { DryRun, type Tally } from "../../engine/calls/dry-run";
import type { Session } from "../../engine/session";
import { type ConnectedPlan, openSession, type SessionSetup } from "./session";

/**
 * Does the work in a session that answers from the cache and only counts every other call. Undefined
 * where no model is paid for.
 */
export async function dryRun(
  connected: ConnectedPlan,
  setup: SessionSetup,
  work: (session: Session) => Promise<unknown>,
  /** A budget also counts the calls to free models. */
  counts: (model: Endpoint) => boolean = ({ paid }) => paid,
): Promise<Estimate | undefined> {
  const { judges, target, simulator, writer, embeddings } = connected.models;
  // A free judge with a paid fallback may end up sending every row there.
  const judge = judges.find(counts);
  const members = connected.plan.settings.jury ? judges : [];
  if (![judge, embeddings, target, simulator, writer].some((model) => model && counts(model)))
    return undefined;

  const { calls } = connected.plan;
  const counter = new DryRun(
    {
      target: target && priceOf(target, calls),
      simulator: simulator && priceOf(simulator, calls),
      writer: writer && priceOf(writer, calls),
      judge: judge && priceOf(judge, calls),
      embeddings: embeddings && priceOf(embeddings, calls),
    },
    members.map((member) => priceOf(member, calls)),
  );
  const session = openSession(connected, { ...setup, dryRun: counter });
  await work(session).finally(() => session.close());
  if (session.cancellation.fault) throw new UserError(session.cancellation.fault.message);

  const { tallies, prices } = counter;
  // The rows in flight share a call for embeddings, and each has an answer and a reference.
  const batches = Math.ceil(tallies.embeddings.calls / (2 * calls.concurrency));
  const priced: typeof estimateOf = (model, tally, price) =>
    model && counts(model) ? estimateOf(model, tally, price) : undefined;
  return sumOfEstimates([
    priced(target, tallies.target, prices.target),
    priced(simulator, tallies.simulator, prices.simulator),
    priced(writer, tallies.writer, prices.writer),
    priced(judge, tallies.judge, prices.judge),
    ...members.map((member, index) =>
      priced(member, counter.jury[index] as Tally, priceOf(member, calls)),
    ),
    priced(embeddings, { ...tallies.embeddings, calls: batches }, prices.embeddings),
  ]);
}

function estimateOf(
  model: Endpoint | undefined,
  { calls, usage, cost }: Tally,
  price: Price | undefined,
): Estimate | undefined {
  if (!model) return undefined;
  const { name, unmetered } = model;
  return {
    model: name,
    calls,
    tokens: totalTokens(usage),
    cost: price && cost,
    ...withPriceDate(price?.date),
    ...(unmetered && { unmetered }),
  };
}

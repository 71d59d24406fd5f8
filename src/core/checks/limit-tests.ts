// Limits on what the target took for an output.
import type { Exchange } from "../runs/run";
import { targetFiguresOf } from "../runs/target-figures";
import { sum } from "../stats/describe";
import type { Check, LimitTest } from "./check";
import { describeAmount } from "./check-name";
import type { Observation } from "./plain-tests";

export function isLimit(check: Check): check is Check & LimitTest {
  return check.type === "latency" || check.type === "cost";
}

/** `exchanges` are those that made one output. A figure that is not known is a `fault`. */
export function observeLimit(
  { type, max }: LimitTest,
  exchanges: Exchange[],
): Observation | { fault: string } {
  const ofTarget = exchanges.filter((exchange) => exchange.ofTarget);
  if (ofTarget.length === 0) return { fault: "needs a target, and this output is the dataset's" };
  const { targetLatencyMs, targetCost } = targetFiguresOf({ exchanges });
  const amount = type === "latency" ? targetLatencyMs : targetCost;
  if (amount !== undefined) {
    // A cost is a sum of products, whose last digits are rounding.
    const holds = Number(amount.toPrecision(12)) <= max;
    const verb = type === "latency" ? "took" : "cost";
    return { holds, seen: `The output ${verb} ${describeAmount(type, amount)}.` };
  }
  if (type === "cost") {
    return { fault: "cannot tell what the output cost, as the target reported no figure for it" };
  }

  const replies = ofTarget.map(({ answers }) => answers[0]?.attempts.at(-1));
  const atMost = sum(replies.map((reply) => reply?.latencyMs ?? reply?.elapsedMs ?? Infinity));
  const took = describeAmount(type, atMost);
  if (atMost <= max) return { holds: true, seen: `The output took at most ${took}.` };
  const why = Number.isFinite(atMost)
    ? `its ${took} may include a wait behind other calls`
    : "its cached reply has no time";
  return {
    fault: `cannot tell how long the output took, as ${why}. Run with --no-cache --concurrency 1`,
  };
}

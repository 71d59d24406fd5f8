// A judge's cost, speed and steadiness, from its own calls. A cached reply keeps its tokens and its time.

import type { Exchange } from "../../runs/run";
import type { Outcome } from "../../runs/verdict";
import { meanOrNull, median } from "../../stats/describe";
import type { JudgeFacts } from "./report";

interface JudgedOnce {
  outcome: Outcome;
  exchanges: Exchange[];
}

export function usageOf(
  rows: JudgedOnce[],
): Pick<JudgeFacts, "orderConsistency" | "costPer1000" | "latencyMs"> {
  // A row that was cut short made only some of its calls.
  const replies = rows
    .filter(({ outcome }) => outcome.status !== "skipped")
    .map(({ exchanges }) =>
      exchanges
        .flatMap(({ answers }) => answers.flatMap(({ attempts }) => attempts))
        .filter(({ reply }) => reply !== undefined),
    )
    .filter((attempts) => attempts.length > 0);
  const calls = replies.flat();
  const isPriced = calls.length > 0 && calls.every(({ cost }) => cost !== undefined);
  const total = calls.reduce((dollars, { cost = 0 }) => dollars + cost, 0);
  const times = calls.flatMap(({ latencyMs }) => latencyMs ?? []);
  return {
    orderConsistency: meanOrNull(
      rows.flatMap(({ outcome }) =>
        outcome.status === "scored" ? (outcome.verdict.orderAgreement ?? []) : [],
      ),
    ),
    costPer1000: isPriced ? (1000 * total) / replies.length : null,
    latencyMs: times.length > 0 ? median(times) : null,
  };
}

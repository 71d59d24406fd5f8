// What a variant's outputs took to make, whichever run paid for them. A run's own spending is apart.
import { totalTokens } from "../spending/cost";
import type { Amount } from "../stats/amount";
import { mean, sum } from "../stats/describe";
import { type Attempt, type JudgedRow, makesOutput } from "./run";

export const TARGET_FIGURES = ["targetLatencyMs", "targetCost"] as const;

export type TargetFigure = (typeof TARGET_FIGURES)[number];

/** For one output, in milliseconds and US dollars. Each is absent where it is not known. */
export type TargetFigures<Value = number> = Partial<Record<TargetFigure, Value>>;

export type TargetAmounts = TargetFigures<Amount>;

/** An output's steps add up. With `repeats`, a row has the mean of its outputs. */
export function targetFiguresOf({ exchanges }: Pick<JudgedRow, "exchanges">): TargetFigures {
  // The time of an output that was never finished would flatter the variant.
  if (wasCutShort({ exchanges })) return {};
  const outputs: Attempt[][] = [];
  for (const { ofTarget, repeat = 0, answers } of exchanges) {
    const last = answers[0]?.attempts.at(-1);
    if (ofTarget && last) (outputs[repeat] ??= []).push(last);
  }
  if (outputs.length === 0) return {};
  const targetLatencyMs = perOutput(outputs, ({ latencyMs }) => latencyMs);
  // A program or an editor's model counts nothing against a budget, which does not make it free.
  const targetCost = perOutput(
    outputs,
    ({ usage, cost }) => usage && (usage.cost ?? (totalTokens(usage) > 0 ? cost : undefined)),
  );
  return {
    ...(targetLatencyMs !== undefined && { targetLatencyMs }),
    ...(targetCost !== undefined && { targetCost }),
  };
}

/** Whether a call that went into an output got no usable reply. */
export function wasCutShort({ exchanges }: Pick<JudgedRow, "exchanges">): boolean {
  return exchanges.some((exchange) => {
    const last = exchange.answers[0]?.attempts.at(-1);
    return makesOutput(exchange) && (last?.reply === undefined || last.problem !== undefined);
  });
}

function perOutput(
  outputs: Attempt[][],
  figureOf: (step: Attempt) => number | undefined,
): number | undefined {
  const totals: number[] = [];
  for (const steps of Object.values(outputs)) {
    const known = steps.map(figureOf).filter((figure): figure is number => Number.isFinite(figure));
    if (known.length < steps.length) return undefined;
    totals.push(sum(known));
  }
  return mean(totals);
}

/** Each figure for which `valueOf` has a value. */
export function byTargetFigure<Value>(
  valueOf: (name: TargetFigure) => Value | undefined,
): TargetFigures<Value> {
  const figures: TargetFigures<Value> = {};
  for (const name of TARGET_FIGURES) {
    const value = valueOf(name);
    if (value !== undefined) figures[name] = value;
  }
  return figures;
}

import type { CriterionScore, SampleSpread } from "../runs/verdict";
import { normalise } from "../scale";
import { standardDeviation, sum } from "../stats/describe";
import type { CriteriaReply } from "./criteria-reply";
import type { Criterion } from "./settings";

/** Validation has seen to it that every criterion is there. */
export function entryFor<Entry>(holder: { criteria: Record<string, Entry> }, name: string): Entry {
  const entry = holder.criteria[name];
  if (entry === undefined) throw new Error(`A validated reply lacks the criterion "${name}".`);
  return entry;
}

/** A reply's normalised score on one criterion, with its reason. */
export function gradeOf(reply: CriteriaReply<"score">, { name, scale }: Criterion): CriterionScore {
  const { score, reason } = entryFor(reply, name);
  return { score: normalise(score, scale), reason };
}

/** The weighted mean of a reply's normalised scores under `key`. */
export function weightedScore<Key extends string>(
  reply: CriteriaReply<Key>,
  key: Key,
  criteria: Criterion[],
): number {
  const weighted = criteria.map(
    ({ name, scale, weight }) => weight * normalise(entryFor(reply, name)[key], scale),
  );
  return sum(weighted) / sum(criteria.map(({ weight }) => weight));
}

export function sampleSpread(scores: number[], requested: number): SampleSpread {
  return { requested, scores, spread: standardDeviation(scores) };
}

/** The item nearest to `score`, whose reasons best explain it. The first wins a draw. */
export function nearest<Item extends { score: number }>(items: Item[], score: number): Item {
  return items.reduce((best, item) =>
    Math.abs(item.score - score) < Math.abs(best.score - score) ? item : best,
  );
}

import type { Assessment, CriterionScore, SampleSpread } from "../runs/verdict";
import { normalise, reaches, type Scale } from "../scale";
import { mean, standardDeviation, sum } from "../stats/describe";
import type { CriteriaReply, CriterionReply } from "./criteria-reply";
import { type CommonSettings, type Criterion, hasBinary, isRequired } from "./settings";

/** Validation has seen to it that every criterion is there. */
export function entryFor<Entry>(holder: { criteria: Record<string, Entry> }, name: string): Entry {
  const entry = holder.criteria[name];
  if (entry === undefined) throw new Error(`A validated reply lacks the criterion "${name}".`);
  return entry;
}

/** The normalised score under `key`, which is 1 or 0 for a binary criterion. */
export function scoreIn<Key extends string>(
  entry: CriterionReply<Key>,
  key: Key,
  scale: Scale,
): number {
  return "pass" in entry ? Number(entry.pass) : normalise(entry[key], scale);
}

/** A reply's normalised score on one criterion, with its reason. */
export function gradeOf(reply: CriteriaReply<"score">, { name, scale }: Criterion): CriterionScore {
  const entry = entryFor(reply, name);
  return { score: scoreIn(entry, "score", scale), reason: entry.reason };
}

/** The weighted mean of a reply's normalised scores under `key`. */
export function weightedScore<Key extends string>(
  reply: CriteriaReply<Key>,
  key: Key,
  criteria: Criterion[],
): number {
  const weighted = criteria.map(
    ({ name, scale, weight }) => weight * scoreIn(entryFor(reply, name), key, scale),
  );
  return sum(weighted) / sum(criteria.map(({ weight }) => weight));
}

type Scores = Assessment["criteria"];
type Result = Pick<Assessment, "score" | "pass">;
type Rules = Pick<CommonSettings, "criteria" | "scale" | "passMark">;

function ownScore(scores: Scores, name: string): CriterionScore | undefined {
  return Object.hasOwn(scores, name) ? scores[name] : undefined;
}

/** A criterion without a score drops out, and its weight with it. */
export function weightedMean(scores: Scores, criteria: Criterion[]): number | undefined {
  const parts = criteria.flatMap(({ name, weight }) => {
    const entry = ownScore(scores, name);
    return entry ? { weight, share: weight * entry.score } : [];
  });
  if (parts.length === 0) return undefined;
  return sum(parts.map(({ share }) => share)) / sum(parts.map(({ weight }) => weight));
}

/** Holds a score against the pass mark. On a binary scale, only the outcome is kept. */
export function resultAt(score: number, { scale, passMark }: Omit<Rules, "criteria">): Result {
  const pass = reaches(score, passMark);
  return { score: scale.binary ? Number(pass) : score, pass };
}

/** A required criterion acts like a check: failing it makes the score 0, and passing adds nothing. */
export function resultOfScores(scores: Scores, rules: Rules): Result {
  const { criteria } = rules;
  if (criteria.some((one) => isRequired(one) && ownScore(scores, one.name)?.score === 0)) {
    return { score: 0, pass: false };
  }
  const weighed = criteria.filter((one) => !isRequired(one));
  return resultAt(weightedMean(scores, weighed) ?? 1, rules);
}

/**
 * What several samples come to. A graded criterion gets its mean over the samples that have it,
 * with the `typical` one's reason. A binary one goes by majority, and a tied vote fails.
 */
export function combineSamples(
  judgments: Assessment[],
  typical: Assessment,
  rules: Rules,
): Result & { criteria: Scores } {
  const entries = rules.criteria.flatMap(({ name, scale }) => {
    const given = judgments.flatMap(({ criteria }) => ownScore(criteria, name) ?? []);
    if (given.length === 0) return [];
    const average = mean(given.map(({ score }) => score));
    const score = scale.binary ? Number(average > 0.5) : average;
    const explaining = [ownScore(typical.criteria, name) ?? [], given].flat();
    const reason = explaining.find((one) => !scale.binary || one.score === score)?.reason ?? "";
    return [[name, { score, reason }] as const];
  });
  const criteria = Object.fromEntries(entries);
  const result = hasBinary(rules)
    ? resultOfScores(criteria, rules)
    : resultAt(mean(judgments.map(({ score }) => score)), rules);
  return { ...result, criteria };
}

/** Says how the samples voted, for each binary criterion on which they disagree. */
export function splitVoteNotes(judgments: Assessment[], criteria: Criterion[]): string[] {
  return criteria.flatMap(({ name, scale }) => {
    const votes = judgments.flatMap((one) => ownScore(one.criteria, name)?.score ?? []);
    const passes = sum(votes);
    if (!scale.binary || passes === 0 || passes === votes.length) return [];
    const tie = passes * 2 === votes.length ? ", and a tied vote fails" : "";
    return `${passes} of ${votes.length} samples passed ${name}${tie}.`;
  });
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

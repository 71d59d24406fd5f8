import type { RowSummary } from "../runs/view";
import { meanOrNull, sum } from "../stats/describe";
import type { Interval } from "../stats/interval";
import { hull, pairedInterval } from "../stats/paired";
import type { ChangeVerdict, Comparison } from "./comparison";

/** The chance of a false better or worse. */
export const ALPHA = 0.05;

/** A watched run has two chances of one, at an early stop and at its end, so each gets half. */
export const WATCHED_ALPHA = ALPHA / 2;

const SAME_WITHIN = 0.02;

/**
 * Small moves one way can be cancelled by rare large ones that the rows happen not to hold. Once
 * they add up to this many whole scales, six or more rows would have held one 95 times in 100.
 */
const SURE_OF_MEAN = 4;

/** A weighted sum can differ by this much from an equal one. */
const ROUNDING = 1e-9;

type Statements = Partial<Pick<RowSummary, "criteria" | "inapplicable">>;

export type RowScore = Pick<RowSummary, "id" | "status" | "score"> & Statements;

export interface ScorePair {
  before: number;
  after: number;
  /** Where a statement applies on one side only, the least and the most that the row changed. */
  range?: Interval;
}

export interface Evidence {
  pairs: ScorePair[];
  /** For each missing row, the least and the most that it could have changed. */
  missing: Interval[];
}

export type Decision = Pick<
  Comparison,
  "verdict" | "doubt" | "mostRows" | "before" | "after" | "delta" | "interval"
>;

export function differenceOf({ before, after }: ScorePair): number {
  return Math.abs(after - before) < ROUNDING ? 0 : after - before;
}

export function possibleChange(before: number | null, after: number | null): Interval {
  return [(after ?? 0) - (before ?? 1), (after ?? 1) - (before ?? 0)];
}

/** A row's two scores, with the doubt that statements which went missing leave. */
export function scorePair(
  before: number,
  after: number,
  base: Statements,
  next: Statements,
): ScorePair {
  const [lost, gained] = [onlyLeftOutOf(next, base), onlyLeftOutOf(base, next)];
  if (lost + gained === 0) return { before, after };
  const [lowBefore, highBefore] = withStatements(before, base, gained);
  const [lowAfter, highAfter] = withStatements(after, next, lost);
  // A row may pass only because a statement went missing, so such a row proves no gain.
  const least = Math.min(lowAfter - highBefore, lost > 0 ? 0 : 1);
  return { before, after, range: [least, highAfter - lowBefore] };
}

function onlyLeftOutOf({ inapplicable = [] }: Statements, other: Statements): number {
  const judged = Object.keys(other.criteria ?? {}).length > 0;
  return judged ? inapplicable.filter((id) => !other.inapplicable?.includes(id)).length : 0;
}

/** The score if `more` statements had all been failed, or all been met. */
function withStatements(score: number, { criteria = {} }: Statements, more: number): Interval {
  if (more === 0) return [score, score];
  const count = Object.keys(criteria).length;
  return [(score * count) / (count + more), (score * count + more) / (count + more)];
}

/** The verdict on a run that has ended. `watched`: the sequential test could have stopped it. */
export function decideAtEnd(evidence: Evidence, watched: boolean): Decision {
  return decideAt(evidence, watched ? WATCHED_ALPHA : ALPHA);
}

/** The verdict on all the rows, with this chance of a false better or worse. */
export function decideAt(evidence: Evidence, alpha: number): Decision {
  const decision = decide(evidence, (differences) => pairedInterval(differences, alpha));
  return isOfMostRows(decision.verdict, evidence) ? { ...decision, mostRows: true } : decision;
}

/** The sequential test needs no such care, as it holds for the mean of any distribution. */
function isOfMostRows(verdict: ChangeVerdict, { pairs }: Evidence): boolean {
  if (verdict !== "better" && verdict !== "worse") return false;
  const side = verdict === "better" ? 1 : -1;
  const moves = pairs.map((pair) => side * differenceOf(pair));
  return sum(moves) < SURE_OF_MEAN - ROUNDING && sum(moves.map(Math.sign)) > 0;
}

/** The verdict is read off the interval, so that the two cannot disagree. */
export function decide(
  { pairs, missing }: Evidence,
  intervalOf: (differences: number[]) => Interval | null,
): Decision {
  const differences = pairs.map(differenceOf);
  const means = {
    before: meanOrNull(pairs.map(({ before }) => before)),
    after: meanOrNull(pairs.map(({ after }) => after)),
    delta: meanOrNull(differences),
  };
  const seen = intervalOf(differences);
  const hoped = verdictOf(seen);
  if (!seen || hoped === "inconclusive") {
    const doubt = pairs.length === 0 ? "nothing-paired" : "too-few-rows";
    return { verdict: hoped, doubt, ...means, interval: seen };
  }
  if (hoped === "worse" || (missing.length === 0 && !pairs.some(({ range }) => range))) {
    return { verdict: hoped, ...means, interval: seen };
  }

  // Better and same must hold however the missing rows and statements would have scored.
  const extremes = ([0, 1] as const).map((end) => {
    const paired = pairs.map((pair) => pair.range?.[end] ?? differenceOf(pair));
    return intervalOf(paired.concat(missing.map((range) => range[end]))) ?? seen;
  });
  const interval = hull([seen, ...extremes]);
  const verdict = verdictOf(interval);
  const doubt = verdict === "inconclusive" ? "missing-rows" : undefined;
  return { verdict, ...(doubt && { doubt }), ...means, interval };
}

/** A change that is proven counts, however small. */
function verdictOf(interval: Interval | null): ChangeVerdict {
  if (!interval) return "inconclusive";
  const [low, high] = interval;
  if (low > 0) return "better";
  if (high < 0) return "worse";
  return low >= -SAME_WITHIN && high <= SAME_WITHIN ? "same" : "inconclusive";
}

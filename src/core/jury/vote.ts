import type { Winner } from "../runs/verdict";
import { sum } from "../stats/describe";

/** What a judge or a label says of a row. */
export type Choice = Winner | "pass" | "fail";

/** Sums of weights that differ by less are equal. */
const ROUNDING = 1e-9;

export function outweighs(one: number, other: number): boolean {
  return one > other + ROUNDING;
}

/**
 * A pass needs more weight than "fail" has. A side of a pair needs more than the other side has, and
 * more than "tie" has. A member without a choice has no say. Undefined if nobody with a weight voted.
 */
export function weightedVote(
  choices: readonly (Choice | undefined)[],
  weights: readonly number[],
): Choice | undefined {
  const weightOf = (wanted: Choice): number =>
    sum(weights.filter((_, member) => choices[member] === wanted));
  const [pass, fail] = [weightOf("pass"), weightOf("fail")];
  if (pass + fail > 0) return outweighs(pass, fail) ? "pass" : "fail";
  const [a, b, tie] = [weightOf("a"), weightOf("b"), weightOf("tie")];
  if (a + b + tie === 0) return undefined;
  if (outweighs(a, Math.max(b, tie))) return "a";
  return outweighs(b, Math.max(a, tie)) ? "b" : "tie";
}

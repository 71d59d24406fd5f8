import { digest } from "../hash";
import { canonicalJson } from "../json";
import type { ModelRequest } from "../models/model";
import { sum } from "../stats/describe";
import type { Choice } from "./vote";

/** How far each member agrees with one row's label: 1, 0.5 or 0. Null where it gave no verdict. */
export type Credits = (number | null)[];

/** What a run's weights are made of: the credits of each labelled row, by its `rowKey`. */
export type JuryWeights = Record<string, Credits>;

/** A row goes by the first thing that the members are asked about it, and so needs no id. */
export function rowKey({ messages }: ModelRequest): string {
  return digest(canonicalJson(messages), 12);
}

/** A row's own label is left out, so that no agreement is flattered by it. */
export function weightsFor(
  given: JuryWeights | undefined,
  members: number,
  key?: string,
): number[] {
  const others = Object.entries(given ?? {}).filter(([other]) => other !== key);
  return weightsFrom(
    others.map(([, credits]) => credits),
    members,
  );
}

/** A tie against a side is half right. */
export function creditFor(choice: Choice | undefined, label: Choice): number | null {
  if (choice === undefined) return null;
  if (choice === label) return 1;
  return choice === "tie" || label === "tie" ? 0.5 : 0;
}

/**
 * Each member's share of the vote: the log-odds of its agreeing with a label, and nothing for one that
 * does no better than a coin. If none does better, the best of them share the vote.
 */
export function weightsFrom(rows: readonly Credits[], members: number): number[] {
  const odds = Array.from({ length: members }, (_, member) => {
    const credits = rows.flatMap((row) => row[member] ?? []);
    const right = sum(credits);
    // Half a row on each side keeps a flawless member's weight finite.
    return Math.log((right + 0.5) / (credits.length - right + 0.5));
  });
  const best = Math.max(...odds);
  const weights = odds.map((value) => (best > 0 ? Math.max(0, value) : Number(value === best)));
  const total = sum(weights);
  return weights.map((weight) => weight / total);
}

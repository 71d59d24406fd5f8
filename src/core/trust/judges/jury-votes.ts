// What a jury of the judges would have said, from the verdicts that they gave alone.

import { isSettled } from "../../jury/verdict";
import { weightedVote } from "../../jury/vote";
import { creditFor, weightsFrom } from "../../jury/weights";
import type { GivenLabel, Votes } from "./score-votes";

/** Up to this many inputs, each is a fold of its own, much as in a run of the jury. */
const FOLDS = 200;

/** `weightsAt` gives the members' weights for a row. */
export function juryVotes(members: Votes[], weightsAt: (row: number) => number[]): Votes {
  return (members[0] ?? []).map((_, row) => {
    const [choices, weights] = [members.map((votes) => votes[row]), weightsAt(row)];
    const lacksVote = choices.includes(undefined) && !isSettled(choices, weights);
    return lacksVote ? undefined : weightedVote(choices, weights);
  });
}

export function fitWeights(
  labels: readonly GivenLabel[],
  members: Votes[],
  counts: (row: number) => boolean = () => true,
): number[] {
  const credits = labels.flatMap(({ label }, row) =>
    counts(row) ? [members.map((votes) => creditFor(votes[row], label))] : [],
  );
  return weightsFrom(credits, members.length);
}

/** Each row is decided with weights from the other folds. Rows that share an input share a fold. */
export function crossFittedVotes(labels: readonly GivenLabel[], members: Votes[]): Votes {
  const groups = [...new Set(labels.map(({ group }) => group))];
  const foldOf = new Map(groups.map((group, index) => [group, index % FOLDS]));
  const folds = labels.map(({ group }) => foldOf.get(group) ?? 0);
  const weights = Array.from({ length: Math.min(FOLDS, groups.length) }, (_, fold) =>
    fitWeights(labels, members, (row) => folds[row] !== fold),
  );
  return juryVotes(members, (row) => weights[folds[row] ?? 0] ?? []);
}

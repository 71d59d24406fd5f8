// Where `matchRows` can only guess: changed rows that have no id and share their input.

import { describeLines, plural } from "../runs/wording";
import { familyOf, hasMadeUpId, type Matchable } from "./match-rows";

export interface Guesses<Old, Now> {
  /** The rows that could be paired in more than one way. */
  guessed: Now[];
  /** Where one side has more such rows than the other, those that come last in its list. */
  spare: Set<Old | Now>;
}

/** Rows that are alike in all but their answers come first, as in `matchRows`. */
const GROUPINGS: ((row: Matchable) => string)[] = [
  ({ id, inputHash }) => `${familyOf(id)} ${inputHash}`,
  ({ id }) => familyOf(id),
];

export function findGuesses<Old extends Matchable, Now extends Matchable>(
  before: readonly Old[],
  after: readonly Now[],
  matches: ReadonlyMap<Now, Old>,
): Guesses<Old, Now> {
  const settled = new Set<Matchable>();
  for (const [row, old] of matches) if (row.hash === old.hash) settled.add(row).add(old);
  const isOpen = (row: Matchable): boolean => !settled.has(row) && hasMadeUpId(row);
  const doubtful = new Set<Old | Now>();
  for (const keyOf of GROUPINGS) {
    const groups = new Map<string, { olds: Old[]; rows: Now[] }>();
    for (const old of before.filter(isOpen)) {
      const group = groups.get(keyOf(old)) ?? { olds: [], rows: [] };
      groups.set(keyOf(old), group);
      group.olds.push(old);
    }
    for (const row of after.filter(isOpen)) groups.get(keyOf(row))?.rows.push(row);
    for (const { olds, rows } of groups.values()) {
      const pairs = Math.min(olds.length, rows.length);
      for (const row of [...olds.slice(0, pairs), ...rows.slice(0, pairs)]) settled.add(row);
      if (pairs === 0 || olds.length + rows.length === 2) continue;
      for (const row of [...olds, ...rows]) doubtful.add(row);
    }
  }
  return {
    guessed: after.filter((row) => doubtful.has(row)),
    spare: new Set([...doubtful].filter(isOpen)),
  };
}

/** `how` is a sentence on which guess was made. */
export function describeGuesses(guessed: { line: number }[], how?: string): string {
  const lines = guessed.map(({ line }) => line).sort((first, second) => first - second);
  return [
    `Paired by guess: ${plural(lines.length, "new or changed row")} (${describeLines(lines)}).`,
    "Rows that share an input and have no id cannot be told apart once they change.",
    how ?? [],
    "Give each row an id to remove the doubt.",
  ]
    .flat()
    .join(" ");
}

import { findGuesses } from "../datasets/guessed-rows";
import { matchRows } from "../datasets/match-rows";
import type { RowPlace } from "../datasets/row";
import type { RowSummary } from "../runs/view";
import type { BaselineRow } from "./baseline-file";

type Place = Omit<RowPlace, "endLine">;

interface BaselineMatch {
  matches: Map<Place, BaselineRow>;
  guessed: Place[];
  /** Whether it was also a guess which rows were added or deleted. */
  atWorst: boolean;
}

/**
 * Where it is a guess which rows were added or deleted, the worst new rows meet the best old ones.
 * Among those that are left, the scores have no say: any pairing gives the same means, and one that
 * went by scores would have the paired test fail answers that were merely drawn again.
 */
export function matchBaseline(
  olds: BaselineRow[],
  places: Place[],
  results: RowSummary[],
): BaselineMatch {
  // The file sorts ids as text, which puts `#10` before `#2`.
  const inOrder = olds.toSorted((first, second) => first.id.length - second.id.length);
  const matches = matchRows(inOrder, places);
  const { guessed, spare: anySpare } = findGuesses(inOrder, places, matches);
  if (anySpare.size === 0) return { matches, guessed, atWorst: false };

  const resultOf = new Map(results.map((row) => [row.id, row]));
  const { spare } = findGuesses(
    inOrder.toSorted((first, second) => (second.score ?? -1) - (first.score ?? -1)),
    places.toSorted((first, second) => worstFirst(resultOf.get(first.id), resultOf.get(second.id))),
    matches,
  );
  const isKept = (row: BaselineRow | Place): boolean => !spare.has(row);
  return {
    matches: matchRows(inOrder.filter(isKept), places.filter(isKept)),
    guessed,
    atWorst: true,
  };
}

/** A row with no score yet goes by its metrics, so the rows picked for the judge stay picked. */
function worstFirst(first: RowSummary | undefined, second: RowSummary | undefined): number {
  const overlap = (row: RowSummary | undefined): number => row?.metrics?.rougeL ?? 1;
  return rankOf(first) - rankOf(second) || overlap(first) - overlap(second);
}

function rankOf(row: RowSummary | undefined): number {
  // A failed check always blocks in an added row, whereas an old failure could excuse it.
  if (row?.failedChecks?.length) return 3;
  // It counts as missing only if it has a partner.
  if (row?.status === "not-applicable") return -1;
  return row?.score ?? 2;
}

// Which of several variants is the best, if the rows can tell.
import { inputsDiffer } from "../datasets/match-rows";
import type { RowSummary } from "../runs/view";
import { meanOrNull } from "../stats/describe";
import {
  ALPHA,
  decideAt,
  type Decision,
  type Evidence,
  possibleChange,
  type RowScore,
  scorePair,
} from "./decide";

type Cell = (RowScore & Pick<RowSummary, "hash" | "inputHash">) | undefined;

export interface Contest {
  /** The variant with the highest mean. Absent if none has a score. */
  leader?: number;
  /** Whether the leader is better than each of the others. */
  hasWon: boolean;
  /** The leader against each variant. Its own place is empty. */
  leads: (Decision | undefined)[];
}

export const NO_CONTEST: Contest = { hasWon: false, leads: [] };

/**
 * Any variant could lead by chance, so they share the chance of a false winner. A lead uses one
 * side of its interval, so two variants are tested exactly as a comparison of them is.
 */
export function alphaAmong(variants: number): number {
  return (2 * ALPHA) / variants;
}

/** `rows` have a cell for each variant. `unreached` rows were due, and no variant has them. */
export function contestOf(rows: readonly Cell[][], variants: number, unreached = 0): Contest {
  const means = Array.from({ length: variants }, (_, column) =>
    meanOrNull(rows.flatMap((cells) => cells[column]?.score ?? [])),
  );
  const leader = means.indexOf(Math.max(...means.map((mean) => mean ?? -1)));
  if (leader < 0) return NO_CONTEST;
  const leads = means.map((_, other) =>
    other === leader
      ? undefined
      : decideAt(evidenceOf(rows, leader, other, unreached), alphaAmong(variants)),
  );
  return { leader, hasWon: leads.every((lead) => !lead || lead.verdict === "better"), leads };
}

/** A row that either variant lacks is missing, whatever the cause, as it could have gone either way. */
function evidenceOf(
  rows: readonly Cell[][],
  leader: number,
  other: number,
  unreached: number,
): Evidence {
  const evidence: Evidence = {
    pairs: [],
    missing: Array.from({ length: unreached }, () => possibleChange(null, null)),
  };
  for (const { [leader]: own, [other]: others } of rows) {
    if (own?.status === "not-applicable" && others?.status === "not-applicable") continue;
    const after = own?.score ?? null;
    const before = own && others && wasEdited(own, others) ? null : (others?.score ?? null);
    if (before === null || after === null) evidence.missing.push(possibleChange(before, after));
    else evidence.pairs.push(scorePair(before, after, others ?? {}, own ?? {}));
  }
  return evidence;
}

/** One of the variants has been judged on another text of the row. */
export function wasEdited(one: NonNullable<Cell>, other: NonNullable<Cell>): boolean {
  return one.hash !== other.hash || inputsDiffer(one, other);
}

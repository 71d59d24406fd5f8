import type { Votes } from "./findings";

/** A tied vote fails. */
export function isCarried({ yes, no }: Votes): boolean {
  return yes > no;
}

/** The fewest of the `left` votes after which the rest could no longer turn the result. */
function votesToSettle({ yes, no }: Votes, left: number): number {
  const toCarry = Math.floor((no + left - yes) / 2) + 1;
  const toFail = Math.ceil((yes + left - no) / 2);
  return Math.max(0, Math.min(toCarry, toFail));
}

/**
 * How many more samples are certain to be needed; 0 when no others could change the row. A row
 * is scored only if most of the `requested` samples succeed, so that must be settled as well.
 */
export function samplesToSettle(
  tallies: Votes[],
  { succeeded, left, requested }: { succeeded: number; left: number; requested: number },
): number {
  const toBeScored = Math.floor(requested / 2) + 1 - succeeded;
  return Math.min(
    left,
    Math.max(toBeScored, ...tallies.map((votes) => votesToSettle(votes, left))),
  );
}

// Which reasons the writer reads. These limits bound the cost, however many rows have failed.

import { seededOrder } from "../datasets/subset";
import type { FailedRow, Reason } from "./failed-row";
import { inSampleOrder } from "./groups";
import type { FailureBook } from "./modes";

const REASONS_TO_NAME_BY = 40;
const MOST_NOTES_FIRST = 15;
export const MOST_REASONS = 400;
const BATCH = 20;

function distinctReasons(rows: FailedRow[]): Reason[] {
  const reasons = new Map<string, Reason>();
  for (const { reason } of inSampleOrder(rows))
    if (!reasons.has(reason.key)) reasons.set(reason.key, reason);
  return [...reasons.values()];
}

/** The author's notes come first, but leave room for the rest. */
export function reasonsToNameBy(rows: FailedRow[], seed: number): Reason[] {
  const keyed = distinctReasons(rows).map((reason) => ({ id: reason.key, reason }));
  const shuffled = seededOrder(keyed, seed).map(({ reason }) => reason);
  const noted = shuffled.filter(({ note }) => note).slice(0, MOST_NOTES_FIRST);
  return [...new Set([...noted, ...shuffled])].slice(0, REASONS_TO_NAME_BY);
}

/** The unsorted reasons of each run's sample. With `more`, the sample grows past what is sorted. */
export function reasonsToSort(runs: FailedRow[][], book: FailureBook, more: boolean): Reason[] {
  const isUnsorted = ({ key }: Reason): boolean => book.reasons[key] === undefined;
  const due = runs.flatMap((rows) => {
    const reasons = distinctReasons(rows);
    return (more ? reasons.filter(isUnsorted) : reasons).slice(0, MOST_REASONS).filter(isUnsorted);
  });
  return [...new Map(due.map((reason) => [reason.key, reason])).values()];
}

export function inBatches(reasons: Reason[]): Reason[][] {
  return Array.from({ length: Math.ceil(reasons.length / BATCH) }, (_, index) =>
    reasons.slice(index * BATCH, (index + 1) * BATCH),
  );
}

// Counts the rows of each failure mode. No model has a part in this.

import { seededOrder } from "../datasets/subset";
import { wilsonInterval } from "../stats/agreement";
import type { Interval } from "../stats/interval";
import type { FailedRow, Reason } from "./failed-row";
import { type FailureBook, type FailureMode, idsOf, isNamed, OTHER } from "./modes";

/** Beside those that the author has renamed or merged. The rows of the rest count as other. */
const MOST_FOUND_MODES = 6;
const FEWEST_TO_ESTIMATE = 30;
/** Never changes, as the sorted rows at the start of this order are the random sample. */
const SAMPLE_SEED = 0;

export interface FailureCount {
  /** The rows that are known to have the mode. */
  rows: string[];
  /** Whether no unsorted row could have it too. */
  exact: boolean;
  /** Of all its rows, sorted or not. Null where the count is exact, or the sample too small. */
  estimate: { rows: number; interval: Interval } | null;
}

export type FailureGroup = Omit<FailureMode, "merged"> & FailureCount;

export interface Grouping {
  /** In the order of the modes, and then other. */
  groups: FailureGroup[];
  unsorted: string[];
  /** How many rows the estimates rest on. */
  sample: number;
}

/** The rows that need the writer, in the order in which they are sorted. */
export function inSampleOrder(rows: FailedRow[]): (FailedRow & { reason: Reason })[] {
  return seededOrder(
    rows.filter((row) => row.reason !== undefined),
    SAMPLE_SEED,
  );
}

/** The book's modes, and the commonest that code finds in these rows. */
export function modesFor(rows: FailedRow[], { modes }: FailureBook): FailureMode[] {
  const kept = new Set([...modes, OTHER].flatMap(idsOf));
  const found = new Map<string, { mode: FailureMode; rows: number }>();
  for (const { mode } of rows) {
    if (mode && !kept.has(mode.id))
      found.set(mode.id, { mode, rows: (found.get(mode.id)?.rows ?? 0) + 1 });
  }
  const commonest = [...found.values()]
    .sort((one, other) => other.rows - one.rows || (one.mode.id < other.mode.id ? -1 : 1))
    .slice(0, MOST_FOUND_MODES);
  return [...modes, ...commonest.map(({ mode }) => mode)];
}

export function groupRows(rows: FailedRow[], book: FailureBook, modes: FailureMode[]): Grouping {
  const byId = new Map(modes.flatMap((mode) => idsOf(mode).map((id) => [id, mode] as const)));
  function modeOf({ mode, reason }: FailedRow): FailureMode | undefined {
    const id = mode ? mode.id : book.reasons[reason.key];
    return id === undefined ? undefined : (byId.get(id) ?? OTHER);
  }

  const unsorted = rows.filter((row) => !modeOf(row)).map(({ id }) => id);
  const order = unsorted.length > 0 ? inSampleOrder(rows) : [];
  // Later rows are sorted only if they repeat a reason, which would favour the common ones.
  const sample = order.slice(
    0,
    order.findIndex((row) => !modeOf(row)),
  );

  const groups = [...modes, OTHER].map((mode): FailureGroup => {
    const { merged, ...shown } = mode;
    const own = rows.filter((row) => modeOf(row) === mode);
    const exact = unsorted.length === 0 || !(mode === OTHER || isNamed(mode));
    const counted = { ...shown, rows: own.map(({ id }) => id), exact };
    if (exact || sample.length < FEWEST_TO_ESTIMATE) return { ...counted, estimate: null };

    const hits = sample.filter((row) => modeOf(row) === mode).length;
    const found = own.filter(({ reason }) => !reason).length;
    const rowsAt = (share: number, round: (rows: number) => number): number =>
      Math.min(
        Math.max(found + round(share * order.length), own.length),
        own.length + unsorted.length,
      );
    const [low, high] = wilsonInterval(hits, sample.length);
    const interval: Interval = [rowsAt(low, Math.floor), rowsAt(high, Math.ceil)];
    return { ...counted, estimate: { rows: rowsAt(hits / sample.length, Math.round), interval } };
  });
  return { groups, unsorted, sample: sample.length };
}

export function sizeOf({ rows, estimate }: FailureCount): number {
  return estimate?.rows ?? rows.length;
}

/** Other stays last. */
export function largestFirst<Group extends { id: string }>(
  groups: Group[],
  size: (group: Group) => number,
): Group[] {
  const isOther = ({ id }: Group): number => Number(id === OTHER.id);
  return groups.toSorted((one, two) => isOther(one) - isOther(two) || size(two) - size(one));
}

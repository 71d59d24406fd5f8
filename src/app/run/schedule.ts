import type { DatasetEntry, RowPlace } from "../../core/datasets/row";
import type { RowRecord } from "../../core/runs/run";
import type { RowSummary } from "../../core/runs/view";
import { inTimeSlices } from "../../engine/time-slices";
import { plannedEntries, type RunPlan } from "../plan/plan";

/** Lets a run leave rows out on purpose. One that does, or that spends its budget, is partial. */
export interface RowSchedule {
  /** The planned rows to judge, in the order to take them. */
  rows: RowPlace[];
  /** Results that stand as they are, for other planned rows. */
  carried?: RowRecord[];
  /** Sees each row as it finishes. After a yes, no call starts. */
  isEnough?: (row: RowSummary) => boolean;
}

/** A dataset too large to hold is read once for each so many rows. */
const ROWS_PER_READING = 2000;

/** These rows with their text, in this order. It ends early if the file has changed. */
export async function* entriesInOrder(
  plan: RunPlan,
  rows: RowPlace[],
): AsyncGenerator<DatasetEntry> {
  const size = plan.held?.length ?? ROWS_PER_READING;
  for (let start = 0; start < rows.length; start += size) {
    const batch = new Map<string, DatasetEntry | undefined>(
      rows.slice(start, start + size).map(({ id }) => [id, undefined]),
    );
    for await (const entry of plannedEntries(plan)) {
      if (batch.has(entry.id)) batch.set(entry.id, entry);
    }
    for await (const entry of inTimeSlices(batch.values())) {
      if (!entry) return;
      yield entry;
    }
  }
}

/** Gives each record the place that its row has in the plan, whatever order they are taken in. */
export async function* inPlannedPlaces(
  plan: RunPlan,
  { carried = [] }: RowSchedule,
  judged: AsyncIterable<RowRecord>,
): AsyncGenerator<RowRecord> {
  const indexes = new Map(plan.rows.map(({ id }, index) => [id, index]));
  for (const records of [carried, judged]) {
    for await (const record of records) {
      const index = indexes.get(record.id) ?? record.index;
      const { line, endLine } = plan.rows[index] ?? record;
      yield { ...record, index, line, endLine };
    }
  }
}

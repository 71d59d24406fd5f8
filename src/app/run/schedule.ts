import type { DatasetEntry, RowPlace } from "../../core/datasets/row";
import { summariseRow } from "../../core/runs/row-summary";
import type { RowRecord, RunHeader } from "../../core/runs/run";
import type { RowSummary } from "../../core/runs/view";
import { evaluateRows } from "../../engine/evaluate-rows";
import type { Session } from "../../engine/session";
import { inTimeSlices } from "../../engine/time-slices";
import type { RunPlan } from "../plan/plan";
import { plannedEntries, readPlanned } from "../plan/planned-rows";
import type { ProgressMeter } from "./progress";

/** Decides which of a plan's rows a run takes, and in what order. */
export interface RowSchedule {
  /** How many records it gives, unless the session stops. */
  size: number;
  /** A spent budget is one of its ways to end, and so no fault. */
  endsWithBudget?: boolean;
  evaluate(session: Session, header: RunHeader, progress: ProgressMeter): AsyncIterable<RowRecord>;
}

interface Order {
  /** Results that stand as they are, for other planned rows. */
  carried?: RowRecord[];
  /** Sees each row as it finishes. After a yes, no call starts. */
  isEnough?: (row: RowSummary) => boolean;
}

/** A dataset too large to hold is read once for each so many rows. */
const ROWS_PER_READING = 2000;

export function inPlannedOrder(plan: RunPlan): RowSchedule {
  return {
    size: plan.rows.length,
    evaluate: (session) => evaluateRows(session, plannedEntries(plan), { labels: plan.labels }),
  };
}

/** Takes these rows in this order, for as long as the budget lasts. */
export function inGivenOrder(
  plan: RunPlan,
  rows: RowPlace[],
  { carried = [], isEnough }: Order,
): RowSchedule {
  async function* entries(): AsyncGenerator<DatasetEntry> {
    const size = plan.held?.length ?? ROWS_PER_READING;
    for (let start = 0; start < rows.length; start += size) {
      const wanted = rows.slice(start, start + size);
      const found = await readPlanned(plan, wanted);
      yield* inTimeSlices(found);
      if (found.length < wanted.length) return;
    }
  }

  async function* evaluate(session: Session): AsyncGenerator<RowRecord> {
    const indexes = new Map(plan.rows.map(({ id }, index) => [id, index]));
    for (const records of [carried, evaluateRows(session, entries(), { labels: plan.labels })]) {
      for await (const record of records) {
        // Each record gets the place that its row has in the plan.
        const index = indexes.get(record.id) ?? record.index;
        const { line, endLine } = plan.rows[index] ?? record;
        const placed = { ...record, index, line, endLine };
        yield placed;
        if (isEnough?.(summariseRow(placed))) session.cancellation.stop();
      }
    }
  }

  return { size: rows.length + carried.length, endsWithBudget: true, evaluate };
}

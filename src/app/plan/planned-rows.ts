import type { DatasetEntry, RowPlace } from "../../core/datasets/row";
import { inTimeSlices } from "../../engine/time-slices";
import { entriesOf } from "../datasets/inspect-dataset";
import type { RunPlan } from "./plan";

/** The planned rows with their text. It ends early if it finds that the file has changed. */
export function plannedEntries(plan: RunPlan): AsyncGenerator<DatasetEntry> {
  return plan.held ? inTimeSlices(plan.held) : readAgain(plan);
}

async function* readAgain(plan: RunPlan): AsyncGenerator<DatasetEntry> {
  let next = 0;
  for await (const entry of entriesOf(plan.source)) {
    const planned = plan.rows[next];
    if (entry.id !== planned?.id) continue;
    if (entry.hash !== planned.hash) return;
    // With the plan's strings, so that the run does not keep a second copy for each row.
    const { id, hash, inputHash } = planned;
    yield Object.assign(entry, { id, hash, inputHash });
    if (++next === plan.rows.length) return;
  }
}

/** These rows with their text, in this order. It ends early if the file has changed. */
export async function readPlanned(plan: RunPlan, rows: RowPlace[]): Promise<DatasetEntry[]> {
  const wanted = new Map<string, DatasetEntry | undefined>(rows.map(({ id }) => [id, undefined]));
  for await (const entry of plannedEntries(plan)) {
    if (wanted.has(entry.id)) wanted.set(entry.id, entry);
  }
  const entries = [...wanted.values()];
  const missing = entries.indexOf(undefined);
  return entries.slice(0, missing < 0 ? undefined : missing).filter((entry) => entry !== undefined);
}

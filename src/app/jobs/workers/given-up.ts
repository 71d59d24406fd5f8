import type { RowRecord } from "../../../core/runs/run";
import type { Lease } from "../../../store/postgres/batch-queue";
import type { Database } from "../../../store/postgres/database";
import { entriesOf } from "../../datasets/inspect-dataset";
import { textSource } from "../../datasets/sources";
import { endJob } from "./end-job";
import { jobsIn, recordRows } from "./job-records";

const SILENCE = "Its worker stopped answering. See the workers' logs, and send the job again.";

/** Records as errors the rows that a batch still lacks after its last try. It needs no judge. */
export async function recordGivenUp(database: Database, batch: Lease): Promise<void> {
  const jobs = jobsIn(database);
  const work = await jobs.workOf(batch.job);
  if (!work) return;
  const { name, text, settings } = work.order;
  const message = `Every try at this row's batch failed. ${batch.failure ?? SILENCE}`;
  const outcome = { status: "error", error: { code: "batch-failed", message } } as const;

  const records: RowRecord[] = [];
  let index = 0;
  for await (const entry of entriesOf({ ...textSource(name, text), fields: settings.fields })) {
    const { id, hash, line, endLine } = entry;
    const content = entry.kind === "row" ? entry.content : {};
    if (index >= batch.start) {
      records.push({ id, hash, line, endLine, index, content, outcome, exchanges: [] });
    }
    if (++index === batch.end) break;
  }
  await jobs.markRunning(batch.job);
  await recordRows(database, batch.job, records);
  await endJob(database, batch.job, { state: "complete" });
}

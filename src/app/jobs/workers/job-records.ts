import type { RowRecord, RunHeader } from "../../../core/runs/run";
import type { Database } from "../../../store/postgres/database";
import { JobTables } from "../../../store/postgres/job-tables";
import type { Queries } from "../../../store/postgres/queries";
import { hasEnded, type Job, type Order } from "../jobs";

/** All that a worker is told of a job. */
export interface Work {
  order: Order;
  /** Of the run that the job will be. A worker connects to nothing in it. */
  header: RunHeader;
  /** The owner's calls in a day, as set on the service that took the job. */
  quota: number;
}

export function jobsIn(queries: Queries): JobTables<Job, Work> {
  return new JobTables(queries);
}

/** Passes over the rows that have a record, and all of them once the job has ended. */
export async function recordRows(
  database: Database,
  id: string,
  records: RowRecord[],
): Promise<void> {
  if (records.length === 0) return;
  await database.transaction(async (queries) => {
    const job = await jobsIn(queries).lock(id);
    if (job && !hasEnded(job)) await jobsIn(queries).addRows(id, records);
  });
}

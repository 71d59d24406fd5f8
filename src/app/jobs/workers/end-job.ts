import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { JsonSchema } from "../../../core/models/model";
import type { RowRecord, RunEnd, RunHeader } from "../../../core/runs/run";
import type { Lease } from "../../../store/postgres/batch-queue";
import type { Database } from "../../../store/postgres/database";
import type { Queries } from "../../../store/postgres/queries";
import { pushRun } from "../../../store/postgres/shared-runs";
import { entriesOf } from "../../datasets/inspect-dataset";
import { textSource } from "../../datasets/sources";
import { RunRecorder } from "../../run/recorder";
import { Workspace } from "../../workspace/workspace";
import { hasEnded, type Job } from "../jobs";
import { jobsIn, recordRows } from "./job-records";

const SILENCE = "Its worker stopped answering. See the workers' logs, and send the job again.";

const ROWS_PER_READ = 250;

type Ending = Pick<RunEnd, "error"> & { state: "complete" | "cancelled" | "stopped" };

/**
 * Ends a job and makes its rows a run in the team's history, both or neither. It leaves alone a job
 * that has ended, and does not complete one that lacks rows.
 */
export function endJob(database: Database, id: string, ending: Ending): Promise<Job | undefined> {
  return database.transaction(async (queries) => {
    const jobs = jobsIn(queries);
    const job = await jobs.lock(id);
    if (!job || hasEnded(job) || (ending.state === "complete" && job.done < job.rows)) return job;

    const work = job.state === "running" ? await jobs.workOf(id) : undefined;
    const durationMs = Math.max(0, Date.now() - Date.parse(job.createdAt));
    const end = { ...ending, notices: [], durationMs };
    const ended: Job = {
      ...job,
      ...(work && (await publishRun(queries, id, work.header, end))),
      state: ending.state === "stopped" ? "failed" : ending.state,
      error: ending.error,
      endedAt: new Date().toISOString(),
    };
    await jobs.end(ended);
    return ended;
  });
}

async function publishRun(
  queries: Queries,
  id: string,
  header: RunHeader,
  end: RunEnd,
): Promise<Pick<Job, "runId" | "summary">> {
  // Not in the store, where a journal would stay behind if the transaction failed.
  const folder = mkdtempSync(join(tmpdir(), "judgelens-job-"));
  try {
    const recorder = new RunRecorder(header, new Workspace(folder, folder));
    try {
      for await (const record of recordsOf(queries, id, header.rows)) recorder.addRow(record);
      recorder.writeEnd(end);
    } finally {
      await recorder.close();
    }
    await pushRun(queries, folder, header.runId);
    const summary = { ...recorder.view.overview().summary, durationMs: end.durationMs };
    return { runId: header.runId, summary };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

async function* recordsOf(queries: Queries, id: string, rows: number): AsyncGenerator<RowRecord> {
  // A journal writes a schema once only if its requests hold the very same object.
  const schemas = new Map<string, JsonSchema | undefined>();
  for (let start = 0; start < rows; start += ROWS_PER_READ) {
    for (const record of await jobsIn(queries).readRows(id, start, start + ROWS_PER_READ)) {
      for (const { request } of record.exchanges) {
        const text = JSON.stringify(request.schema ?? null);
        request.schema = schemas.get(text) ?? request.schema;
        schemas.set(text, request.schema);
      }
      yield record;
    }
  }
}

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
    const { id, hash, inputHash, line, endLine } = entry;
    const content = entry.kind === "row" ? entry.content : {};
    if (index >= batch.start) {
      records.push({ id, hash, inputHash, line, endLine, index, content, outcome, exchanges: [] });
    }
    if (++index === batch.end) break;
  }
  await jobs.markRunning(batch.job);
  await recordRows(database, batch.job, records);
  await endJob(database, batch.job, { state: "complete" });
}

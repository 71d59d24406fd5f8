import { resultJson } from "../../../core/export/result-json";
import { type Batch, queueOf } from "../../../store/postgres/batch-queue";
import { openRun } from "../../history/stored-runs";
import { headerFor } from "../../run/header";
import { type Capacity, hasEnded, type Job, type JobQueue, noRoomFor, type Order } from "../jobs";
import { type Page, pageOfRows, type RowPage } from "../row-pages";
import type { Cluster } from "./cluster";
import { endJob } from "./end-job";
import { jobsIn } from "./job-records";
import { Worker } from "./worker";

const BATCH_ROWS = 100;

export interface TeamJobsSetup {
  /** Of all services together. */
  capacity: Capacity;
  callQuota: number;
  /** Whether this process takes batches too. */
  work: boolean;
}

/** Jobs in the team's database, for any number of services and workers. */
export class TeamJobs implements JobQueue {
  private readonly worker: Worker | undefined;

  constructor(
    private readonly cluster: Cluster,
    private readonly setup: TeamJobsSetup,
  ) {
    this.worker = setup.work ? new Worker(cluster) : undefined;
  }

  async add(job: Job, order: Order): ReturnType<JobQueue["add"]> {
    const { database, queue, judges, workspace } = this.cluster;
    const { capacity, callQuota: quota } = this.setup;
    const plan = await judges.plan(order);
    const judge = plan.settings.judge.model;
    const work = {
      // A worker may have another default.
      order: { ...order, settings: { ...order.settings, judge } },
      header: { ...headerFor(plan, workspace), writer: undefined },
      quota,
    };
    return database.transaction(async (queries) => {
      const jobs = jobsIn(queries);
      await jobs.lockAdmission();
      const earlier = await jobs.find(job.id);
      if (earlier) return { job: earlier, created: false };
      const noRoom = noRoomFor(job, await jobs.listOpen(), capacity);
      if (noRoom) return noRoom;
      await jobs.add(job, work);
      await queue.add(queries, queueOf(judge), batchesOf(job));
      return { job, created: true };
    });
  }

  find(id: string): Promise<Job | undefined> {
    return jobsIn(this.cluster.database).find(id);
  }

  async rows(job: Job, page: Page): Promise<RowPage | undefined> {
    if (!hasEnded(job)) return this.rowsSoFar(job, page);
    if (job.runId === undefined) return { rows: [], next: null };
    const view = await openRun(this.cluster.workspace, job.runId);
    return view && pageOfRows(view, page);
  }

  cancel(id: string): Promise<Job | undefined> {
    return endJob(this.cluster.database, id, { state: "cancelled" });
  }

  async close(deadline: AbortSignal): Promise<void> {
    await this.worker?.close(deadline);
  }

  /** Only up to the first row that has no result, so that pages never shift. */
  private async rowsSoFar({ id, rows }: Job, { offset, limit }: Page): Promise<RowPage> {
    if (offset >= rows) return { rows: [], next: null };
    const jobs = jobsIn(this.cluster.database);
    const last = Math.min(rows, offset + limit);
    const [end = last] = await jobs.missingRows(id, 0, last);
    const records = await jobs.readRows(id, offset, end);
    // A job that has ended meanwhile has no work, and gives its rows at the next request.
    const work = await jobs.workOf(id);
    const results = work ? records.map((record) => resultJson(record, work.header.settings)) : [];
    const next = offset + results.length;
    return { rows: results, next: next < rows ? next : null };
  }
}

function batchesOf({ id, rows }: Job): Batch[] {
  return Array.from({ length: Math.ceil(rows / BATCH_ROWS) }, (_, position) => {
    const start = position * BATCH_ROWS;
    return { job: id, start, end: Math.min(rows, start + BATCH_ROWS) };
  });
}

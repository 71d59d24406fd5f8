import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { UserError } from "../../core/errors";
import { inTimeSlices } from "../../engine/time-slices";
import { namesIn } from "../../store/files";
import { readStored, serviceFolder, writeDurably } from "../../store/service-files";
import { remove } from "../../store/store-space";
import { hasEnded, type Job, JOB_ID, JOB_KEPT_MS, type Order } from "./jobs";

/** A small file for every job, and its order beside it until it has ended. */
export class JobFiles {
  private readonly jobs: string;
  private readonly orders: string;

  constructor(store: string) {
    this.jobs = serviceFolder(store, "jobs");
    this.orders = serviceFolder(store, "orders");
  }

  add(job: Job, order: Order): void {
    writeDurably(join(this.orders, job.id), order);
    this.save(job);
  }

  save(job: Job): void {
    writeDurably(join(this.jobs, job.id), job);
    if (hasEnded(job)) remove(join(this.orders, job.id));
  }

  find(id: string): Job | undefined {
    return JOB_ID.test(id) ? (readStored(join(this.jobs, id)) as Job | undefined) : undefined;
  }

  orderOf({ id }: Job): Order {
    const order = readStored(join(this.orders, id)) as Order | undefined;
    if (!order) throw new UserError("The job's rows are no longer in the store. Send it again.");
    return order;
  }

  /** The jobs that have not ended, oldest first. Clears away what a crash left of others. */
  recover(): Job[] {
    const open: Job[] = [];
    for (const name of namesIn(this.orders)) {
      const job = this.find(name);
      if (job && !hasEnded(job)) open.push(job);
      else remove(join(this.orders, name));
    }
    return open.sort((first, second) => first.createdAt.localeCompare(second.createdAt));
  }

  /** Forgets the jobs that ended long ago. Such a job has no order, and its end was its last write. */
  async expire(): Promise<void> {
    const cutoff = Date.now() - JOB_KEPT_MS;
    for await (const name of inTimeSlices(namesIn(this.jobs))) {
      const path = join(this.jobs, name);
      const written = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Infinity;
      if (written < cutoff && !existsSync(join(this.orders, name))) remove(path);
    }
  }
}

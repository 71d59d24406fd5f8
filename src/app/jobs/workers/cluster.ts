import { messageOf, UserError } from "../../../core/errors";
import { BatchQueue, GIVEN_UP } from "../../../store/postgres/batch-queue";
import { Database } from "../../../store/postgres/database";
import { SharedCalls } from "../../../store/postgres/shared-calls";
import type { Workspace } from "../../workspace/workspace";
import { type Quota, TeamQuota } from "../call-quota";
import { EXPIRE_EVERY_MS, JOB_KEPT_MS } from "../jobs";
import { Judges, type JudgesSetup } from "../judges";
import { repeat } from "../repeat";
import { recordGivenUp } from "./end-job";
import { jobsIn } from "./job-records";
import { Pauses } from "./pauses";

const PAUSES_EVERY_MS = 250;
const UPKEEP_EVERY_MS = 1000;
const SAME_FAULT_EVERY_MS = 60_000;

export interface ClusterSetup extends Omit<JudgesSetup, "quota"> {
  /** For the calls that this process makes outside jobs. A job brings its own. */
  callQuota: number;
  /** Told of what failed in the background, and will be tried again. */
  onFault: (error: unknown) => void;
}

/** A process's place among the services and workers of one database. */
export class Cluster {
  readonly pauses: Pauses;
  private readonly closing = new AbortController();
  private readonly chores: Promise<void>[];

  private constructor(
    readonly workspace: Workspace,
    readonly database: Database,
    readonly queue: BatchQueue,
    readonly judges: Judges,
    readonly quotaOf: (limit: number) => Quota,
    readonly onFault: (error: unknown) => void,
  ) {
    this.pauses = new Pauses(database, judges.endpoints, onFault);
    const { signal } = this.closing;
    this.chores = [
      repeat(() => this.pauses.catchUp(), PAUSES_EVERY_MS, signal, onFault),
      repeat(() => this.upkeep(), UPKEEP_EVERY_MS, signal, onFault),
      repeat(() => jobsIn(database).expire(JOB_KEPT_MS), EXPIRE_EVERY_MS, signal, onFault),
    ];
  }

  static async join(setup: ClusterSetup): Promise<Cluster> {
    const { workspace } = setup;
    if (!workspace.database) {
      throw new UserError(
        "Workers share jobs through a team store. Add --store postgres://USER@HOST/DATABASE, or set JUDGELENS_STORE.",
      );
    }
    const onFault = withoutRepeats(setup.onFault);
    const database = await Database.open(workspace.database);
    try {
      const calls = new SharedCalls(database);
      const quotaOf = (limit: number): Quota => new TeamQuota(calls, limit);
      const judges = await Judges.connect({ ...setup, quota: quotaOf(setup.callQuota) });
      const queue = await BatchQueue.open(database, judges.names, onFault);
      return new Cluster(workspace, database, queue, judges, quotaOf, onFault);
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  async leave(): Promise<void> {
    this.closing.abort();
    this.pauses.close();
    await Promise.all(this.chores);
    await this.queue.close();
    await this.database.close();
  }

  /** Every process does it, so a job ends even when its last worker has died. */
  private async upkeep(): Promise<void> {
    await this.queue.reclaim();
    for (let batch; !this.closing.signal.aborted && (batch = await this.queue.take(GIVEN_UP));) {
      await this.queue.renew(batch);
      await recordGivenUp(this.database, batch);
      await this.queue.complete(batch);
    }
  }
}

/** An outage would otherwise be told of several times a second. */
function withoutRepeats(tell: (error: unknown) => void): (error: unknown) => void {
  const recent = new Set<string>();
  return (error) => {
    const message = messageOf(error);
    if (recent.has(message)) return;
    recent.add(message);
    setTimeout(() => recent.delete(message), SAME_FAULT_EVERY_MS).unref();
    tell(error);
  };
}

import type PgBoss from "pg-boss";
import { messageOf } from "../../core/errors";
import { digest } from "../../core/hash";
import { isObject } from "../../core/json";
import type { Database } from "./database";
import type { Queries } from "./queries";

const SCHEMA = "judgelens_queue";
const QUEUE_LOCK = 0x4a4c656e74;
const TRIES = 4;
/** Until the worker that takes a batch sets its own. */
const FIRST_LEASE_SECONDS = 30;
/** pg-boss drops a batch that has waited this long, and its job would never end. */
const TEN_YEARS_IN_MINUTES = 10 * 365 * 24 * 60;

/** Where a batch goes once all its tries have failed. */
export const GIVEN_UP = "given-up-v1";

/** A judge has a queue of its own, so that a worker takes only what it can judge. */
export function queueOf(judge: string): string {
  return `batches-v1-${digest(judge)}`;
}

/** A job's rows from `start` up to, but without, `end`. */
export interface Batch {
  job: string;
  start: number;
  end: number;
}

export interface Lease extends Batch {
  queue: string;
  id: string;
  /** Tells this holder of the batch from a later one. */
  attempt: number;
  /** Why the last try failed. */
  failure: string | undefined;
}

/** Batches of rows in pg-boss, over connections that work through a transaction pooler. */
export class BatchQueue {
  private constructor(
    private readonly database: Database,
    private readonly boss: PgBoss,
  ) {}

  static async open(
    database: Database,
    judges: string[],
    onFault: (error: unknown) => void,
  ): Promise<BatchQueue> {
    const { default: Boss } = await import("pg-boss");
    const start = (): Promise<PgBoss> =>
      new Boss({ db: driver(database), schema: SCHEMA, schedule: false })
        .on("error", onFault)
        .start();
    // Of processes that create its schema at once, pg-boss fails all but one. They then find it made.
    const boss = await start().catch((error: unknown) => {
      if (!messageOf(error).includes("pg_namespace_nspname_index")) throw error;
      return start();
    });
    const creating = database.transaction(async (queries) => {
      // Two processes that create queues at once would deadlock.
      await queries.query("SELECT pg_advisory_xact_lock($1)", [QUEUE_LOCK]);
      const locked = new Boss({ db: driver(queries), schema: SCHEMA });
      await locked.createQueue(GIVEN_UP);
      for (const name of judges.map(queueOf)) {
        await locked.createQueue(name, {
          name,
          retryLimit: TRIES - 1,
          expireInSeconds: FIRST_LEASE_SECONDS,
          retentionMinutes: TEN_YEARS_IN_MINUTES,
          deadLetter: GIVEN_UP,
        });
      }
    });
    await creating.catch(async (error: unknown) => {
      await boss.stop({ graceful: false });
      throw error;
    });
    return new BatchQueue(database, boss);
  }

  /** As a part of the caller's transaction. */
  async add(queries: Queries, queue: string, batches: Batch[]): Promise<void> {
    // The first batches of a new job go ahead of the later ones of a long job.
    const jobs = batches.map((data) => ({ name: queue, data, priority: -data.start }));
    await this.boss.insert(jobs, { db: driver(queries) });
  }

  async take(queue: string): Promise<Lease | undefined> {
    const [taken] = await this.boss.fetch<Batch>(queue, { includeMetadata: true });
    if (!taken) return undefined;
    const { id, data, retryCount, output } = taken;
    return { ...data, queue, id, attempt: retryCount, failure: failureIn(output) };
  }

  /** Gives whether the batch is still this holder's. pg-boss 10 has no call for this. */
  async renew(
    lease: Lease,
    seconds = FIRST_LEASE_SECONDS,
    queries: Queries = this.database,
  ): Promise<boolean> {
    const held = await queries.query(
      `UPDATE ${SCHEMA}.job SET started_on = now(), expire_in = make_interval(secs => $4)
       WHERE name = $1 AND id = $2 AND retry_count = $3 AND state = 'active' RETURNING 1`,
      [lease.queue, lease.id, lease.attempt, seconds],
    );
    return held.length > 0;
  }

  complete(lease: Lease): Promise<void> {
    return this.ifHeld(lease, (db) => this.boss.complete(lease.queue, lease.id, {}, { db }));
  }

  /** Uses up one of its tries. */
  fail(lease: Lease, reason: string): Promise<void> {
    // jsonb can hold neither a null nor a lone surrogate.
    const output = { reason: Buffer.from(reason).toString().replaceAll("\0", " ") };
    return this.ifHeld(lease, (db) => this.boss.fail(lease.queue, lease.id, output, { db }));
  }

  /** Leaves it to another worker, and uses up none of its tries. */
  handBack(lease: Lease): Promise<void> {
    const { queue, id, job, start, end } = lease;
    return this.ifHeld(lease, async (db, queries) => {
      await this.boss.complete(queue, id, {}, { db });
      await this.add(queries, queue, [{ job, start, end }]);
    });
  }

  /** Frees the batches whose workers have gone silent. */
  reclaim(): Promise<void> {
    return this.boss.expire();
  }

  close(): Promise<void> {
    return this.boss.stop({ graceful: false });
  }

  private ifHeld(
    lease: Lease,
    settle: (db: PgBoss.Db, queries: Queries) => Promise<unknown>,
  ): Promise<void> {
    return this.database.transaction(async (queries) => {
      if (await this.renew(lease, FIRST_LEASE_SECONDS, queries)) {
        await settle(driver(queries), queries);
      }
    });
  }
}

function driver(queries: Queries): PgBoss.Db {
  return { executeSql: async (text, values) => ({ rows: await queries.query(text, values) }) };
}

function failureIn(output: unknown): string | undefined {
  return isObject(output) && typeof output.reason === "string" ? output.reason : undefined;
}

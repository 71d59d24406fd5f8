import type { RowRecord } from "../../core/runs/run";
import type { Queries } from "./queries";

const ADMISSION_LOCK = 0x4a4c656e75;

interface Progress {
  id: string;
  state: string;
  done: number;
}

/** Jobs, with the work and the rows of those that have not ended. */
export class JobTables<Job extends Progress, Work> {
  constructor(private readonly queries: Queries) {}

  find(id: string): Promise<Job | undefined> {
    return this.select(id, "");
  }

  /** Until the transaction ends, nobody else adds rows to it or ends it. */
  lock(id: string): Promise<Job | undefined> {
    return this.select(id, "FOR NO KEY UPDATE");
  }

  /** Until the transaction ends, nobody else adds a job. */
  async lockAdmission(): Promise<void> {
    await this.queries.query("SELECT pg_advisory_xact_lock($1)", [ADMISSION_LOCK]);
  }

  /** The jobs that have not ended, as they were added. */
  async listOpen(): Promise<Job[]> {
    const rows = await this.queries.query<{ job: Buffer }>(
      "SELECT job FROM judgelens.jobs WHERE id IN (SELECT job FROM judgelens.job_orders)",
    );
    return rows.map(({ job }) => decode(job) as Job);
  }

  async add(job: Job, work: Work): Promise<void> {
    await this.queries.query(
      `WITH added AS (INSERT INTO judgelens.jobs (id, job) VALUES ($1, $2) RETURNING id)
       INSERT INTO judgelens.job_orders SELECT id, $3 FROM added`,
      [job.id, encode(job), encode(work)],
    );
  }

  /** Undefined once the job has ended. */
  async workOf(id: string): Promise<Work | undefined> {
    const [row] = await this.queries.query<{ work: Buffer }>(
      "SELECT work FROM judgelens.job_orders WHERE job = $1",
      [id],
    );
    return row && (decode(row.work) as Work);
  }

  async markRunning(id: string): Promise<void> {
    await this.queries.query(
      "UPDATE judgelens.jobs SET state = 'running' WHERE id = $1 AND state = 'queued'",
      [id],
    );
  }

  /** A row's first record stands. The caller holds the lock. */
  async addRows(id: string, records: RowRecord[]): Promise<void> {
    await this.queries.query(
      `WITH added AS (
         INSERT INTO judgelens.job_rows SELECT $1, * FROM unnest($2::integer[], $3::bytea[])
         ON CONFLICT DO NOTHING RETURNING 1)
       UPDATE judgelens.jobs SET done = done + (SELECT count(*) FROM added) WHERE id = $1`,
      [id, records.map(({ index }) => index), records.map(encode)],
    );
  }

  /** The places in the range that have no record yet. */
  async missingRows(id: string, start: number, end: number): Promise<number[]> {
    const rows = await this.queries.query<{ place: number }>(
      `SELECT generate_series($2::integer, $3::integer - 1) AS place
       EXCEPT SELECT place FROM judgelens.job_rows WHERE job = $1 AND place >= $2 AND place < $3
       ORDER BY place`,
      [id, start, end],
    );
    return rows.map(({ place }) => place);
  }

  async readRows(id: string, start: number, end: number): Promise<RowRecord[]> {
    const rows = await this.queries.query<{ record: Buffer }>(
      `SELECT record FROM judgelens.job_rows
       WHERE job = $1 AND place >= $2 AND place < $3 ORDER BY place`,
      [id, start, end],
    );
    return rows.map(({ record }) => decode(record) as RowRecord);
  }

  /** Its work and its rows go. The caller holds the lock. */
  async end(job: Job): Promise<void> {
    await this.queries.query(
      `WITH cleared AS (DELETE FROM judgelens.job_orders WHERE job = $1)
       UPDATE judgelens.jobs SET state = $2, job = $3, ended = now() WHERE id = $1`,
      [job.id, job.state, encode(job)],
    );
  }

  /** Forgets the jobs that ended over `ms` ago, by the database's clock. */
  async expire(ms: number): Promise<void> {
    await this.queries.query(
      "DELETE FROM judgelens.jobs WHERE ended < now() - make_interval(secs => $1)",
      [ms / 1000],
    );
  }

  private async select(id: string, locking: string): Promise<Job | undefined> {
    const [row] = await this.queries.query<Progress & { job: Buffer }>(
      `SELECT state, done, job FROM judgelens.jobs WHERE id = $1 ${locking}`,
      [id],
    );
    return row && { ...(decode(row.job) as Job), state: row.state, done: row.done };
  }
}

function encode(value: unknown): Buffer {
  return Buffer.from(JSON.stringify(value));
}

function decode(bytes: Buffer): unknown {
  return JSON.parse(bytes.toString());
}

import type { Pool, PoolClient } from "pg";
import type { DatabaseAddress } from "./address";
import { failureOf } from "./failures";
import { migrate } from "./migrations";
import type { Queries, Transactions } from "./queries";

export interface DatabaseOptions {
  connections?: number;
  /** How long a statement may take. Connecting may take half of it. */
  timeoutMs?: number;
}

/**
 * Connections that work through a transaction pooler: nothing may outlive a transaction, so use no
 * SET, named statement, LISTEN or session lock. Failures are `DatabaseFailure`s.
 */
export class Database implements Transactions {
  private constructor(
    readonly label: string,
    private readonly pool: Pool,
  ) {}

  /** Connects, and brings the schema up to date. Idle connections keep no process alive. */
  static async open(
    address: DatabaseAddress,
    { connections = 4, timeoutMs = 10_000 }: DatabaseOptions = {},
  ): Promise<Database> {
    const { default: pg } = await import("pg");
    const pool = new pg.Pool({
      connectionString: await address.connectionString(),
      fallback_application_name: "judgelens",
      max: connections,
      connectionTimeoutMillis: timeoutMs / 2,
      query_timeout: timeoutMs,
      allowExitOnIdle: true,
    });
    // A lost connection fails its statement, if it has one. Unheard, it would end the process.
    pool.on("error", () => undefined);
    pool.on("connect", (client) => client.on("error", () => undefined));
    const database = new Database(address.label, pool);
    try {
      await migrate(database);
    } catch (error) {
      void database.close();
      throw error;
    }
    return database;
  }

  query<Row = unknown>(text: string, values?: unknown[]): Promise<Row[]> {
    return this.withConnection((queries) => queries.query<Row>(text, values));
  }

  transaction<Result>(work: (queries: Queries) => Promise<Result>): Promise<Result> {
    return this.withConnection(async (queries) => {
      await queries.query("BEGIN ISOLATION LEVEL READ COMMITTED");
      const result = await work(queries);
      await queries.query("COMMIT");
      return result;
    });
  }

  close(): Promise<void> {
    return this.pool.end();
  }

  /** After a failure the connection is dropped, which also rolls back what it had begun. */
  private async withConnection<Result>(
    work: (queries: Queries) => Promise<Result>,
  ): Promise<Result> {
    const client = await this.explained(() => this.pool.connect());
    try {
      const result = await work({
        query: (text, values) => this.explained(() => rowsOf(client, text, values)),
      });
      client.release();
      return result;
    } catch (error) {
      client.release(true);
      throw error;
    }
  }

  private async explained<Result>(step: () => Promise<Result>): Promise<Result> {
    try {
      return await step();
    } catch (error) {
      throw failureOf(error, this.label);
    }
  }
}

async function rowsOf<Row>(client: PoolClient, text: string, values?: unknown[]): Promise<Row[]> {
  // Several statements give several results.
  const results = [await client.query(text, values)].flat();
  return results.flatMap(({ rows }) => rows as Row[]);
}

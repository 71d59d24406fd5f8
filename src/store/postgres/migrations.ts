import { DatabaseFailure } from "./failures";
import type { Queries, Transactions } from "./queries";

/**
 * The schema's version is the number of these that it has had. Add to the end, and change none.
 * Whatever holds a user's text is bytea, as text and jsonb cannot hold every string.
 */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE judgelens.journals (
     id text PRIMARY KEY,
     run text NOT NULL,
     size bigint NOT NULL DEFAULT 0,
     deleted boolean NOT NULL DEFAULT false,
     written timestamptz NOT NULL DEFAULT now()
   );
   CREATE INDEX ON judgelens.journals (run);
   CREATE TABLE judgelens.journal_parts (
     journal text REFERENCES judgelens.journals,
     start bigint,
     lines bytea NOT NULL,
     PRIMARY KEY (journal, start)
   );
   CREATE TABLE judgelens.names (run text PRIMARY KEY, name bytea NOT NULL);
   CREATE TABLE judgelens.pins (line text PRIMARY KEY, run text);
   CREATE TABLE judgelens.cache (
     kind text,
     key text,
     digest text,
     arrival bigint GENERATED ALWAYS AS IDENTITY,
     entry bytea NOT NULL,
     PRIMARY KEY (kind, key, digest)
   );`,
  `CREATE TABLE judgelens.jobs (
     id text PRIMARY KEY,
     state text NOT NULL DEFAULT 'queued',
     done integer NOT NULL DEFAULT 0,
     job bytea NOT NULL
   );
   CREATE TABLE judgelens.job_orders (
     job text PRIMARY KEY REFERENCES judgelens.jobs,
     work bytea NOT NULL
   );
   CREATE TABLE judgelens.job_rows (
     job text REFERENCES judgelens.job_orders ON DELETE CASCADE,
     place integer,
     record bytea NOT NULL,
     PRIMARY KEY (job, place)
   );
   CREATE TABLE judgelens.calls (day date, owner text, made bigint NOT NULL, PRIMARY KEY (day, owner));
   CREATE TABLE judgelens.pauses (endpoint text PRIMARY KEY, until timestamptz NOT NULL);`,
  `ALTER TABLE judgelens.jobs ADD COLUMN ended timestamptz;
   UPDATE judgelens.jobs SET ended = now() WHERE state NOT IN ('queued', 'running');
   CREATE INDEX ON judgelens.jobs (ended);`,
];

/** Any number serves, so long as every version of JudgeLens uses it. */
const MIGRATION_LOCK = 0x4a4c656e73;

/** Brings the schema up to date. Of processes that start at once, one does it while the rest wait. */
export async function migrate(database: Transactions, migrations = MIGRATIONS): Promise<void> {
  async function versionIn(queries: Queries): Promise<number> {
    const version = await readVersion(queries);
    if (version <= migrations.length) return version;
    throw new DatabaseFailure(
      `The team store ${database.label} was set up by a newer JudgeLens (its schema is version ` +
        `${version}, and this one knows ${migrations.length}). Update JudgeLens to use it.`,
      true,
    );
  }

  // The usual case takes no lock, and no right to create anything.
  if ((await versionIn(database)) === migrations.length) return;
  await database.transaction(async (queries) => {
    await queries.query("SELECT pg_advisory_xact_lock($1)", [MIGRATION_LOCK]);
    const version = await versionIn(queries);
    if (version === 0) await createSchema(queries);
    for (const [index, migration] of migrations.entries()) {
      if (index < version) continue;
      await queries.query(migration);
      await queries.query("INSERT INTO judgelens.migrations (version) VALUES ($1)", [index + 1]);
    }
  });
}

async function readVersion(queries: Queries): Promise<number> {
  const tables = await queries.query(
    "SELECT 1 FROM pg_tables WHERE schemaname = 'judgelens' AND tablename = 'migrations'",
  );
  if (tables.length === 0) return 0;
  const [row] = await queries.query<{ version: number | null }>(
    "SELECT max(version) AS version FROM judgelens.migrations",
  );
  return row?.version ?? 0;
}

async function createSchema(queries: Queries): Promise<void> {
  // IF NOT EXISTS would need the right to create it, even where an administrator already has.
  const found = await queries.query("SELECT 1 FROM pg_namespace WHERE nspname = 'judgelens'");
  if (found.length === 0) await queries.query("CREATE SCHEMA judgelens");
  await queries.query(
    `CREATE TABLE IF NOT EXISTS judgelens.migrations (
       version integer PRIMARY KEY, applied timestamptz NOT NULL DEFAULT now())`,
  );
}

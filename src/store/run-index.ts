import type { Database, SqlJsStatic, SqlValue } from "sql.js";
import type { RunEnd } from "../core/runs/run";
import type { Tally } from "../core/runs/tally";
import type { Spending } from "../core/spending/amounts";
import type { Moments } from "../core/stats/interval";
import { readIndexFile, writeIndexFile } from "./index-file";

// A change to this, or to the meaning of a measure, needs a new version in the file's name. A new
// measure does not, if a run may lack it.
const SCHEMA = `
  CREATE TABLE runs (
    run TEXT PRIMARY KEY, journalOffset INTEGER, rejudgeBytes INTEGER, state TEXT, durationMs REAL,
    calls INTEGER, cachedCalls INTEGER, inputTokens INTEGER, outputTokens INTEGER, cost REAL,
    priceDate TEXT, targetPriceDate TEXT
  ) WITHOUT ROWID;
  CREATE TABLE measures (
    run TEXT, measure TEXT, count INTEGER, sum REAL, squares REAL, PRIMARY KEY (run, measure)
  ) WITHOUT ROWID;`;

/** A run's tally, and how much of its journals that covers. */
export interface IndexedRun extends Tally {
  journalOffset: number;
  rejudgeBytes: number;
}

interface RunRow
  extends
    Omit<Spending, "priceDate" | "targetPriceDate">,
    Pick<IndexedRun, "journalOffset" | "rejudgeBytes"> {
  run: string;
  state: RunEnd["state"] | null;
  durationMs: number;
  priceDate: string | null;
  targetPriceDate: string | null;
}

interface MeasureRow extends Moments {
  run: string;
  measure: string;
}

let sqlite: Promise<SqlJsStatic> | undefined;

/** Spares a list of runs the reading of their journals. Nothing lives only here. */
export class RunIndex {
  private readonly runs = new Map<string, IndexedRun>();
  private changed = false;

  private constructor(
    private readonly store: string,
    private readonly database: Database,
  ) {
    for (const row of this.select<RunRow>("runs")) {
      const {
        run,
        journalOffset,
        rejudgeBytes,
        state,
        durationMs,
        priceDate,
        targetPriceDate,
        ...spent
      } = row;
      const spending = {
        ...spent,
        ...(priceDate && { priceDate }),
        ...(targetPriceDate && { targetPriceDate }),
      };
      const end = state === null ? undefined : { state, durationMs };
      this.runs.set(run, { journalOffset, rejudgeBytes, end, spending, measures: new Map() });
    }
    for (const { run, measure, ...moments } of this.select<MeasureRow>("measures")) {
      this.runs.get(run)?.measures.set(measure, moments);
    }
  }

  static async open(store: string): Promise<RunIndex> {
    // sql.js finds its WebAssembly beside the file that holds it.
    sqlite ??= import("sql.js").then(({ default: load }) => load());
    const { Database } = await sqlite;
    const saved = readIndexFile(store);
    const database = saved ? new Database(saved) : new Database().run(SCHEMA);
    return new RunIndex(store, database.run("BEGIN"));
  }

  get(runId: string): IndexedRun | undefined {
    return this.runs.get(runId);
  }

  put(runId: string, run: IndexedRun): void {
    const { journalOffset, rejudgeBytes, end, spending, measures } = run;
    const { calls, cachedCalls, inputTokens, outputTokens, cost } = spending;
    const dates = [spending.priceDate ?? null, spending.targetPriceDate ?? null];
    const spent = [calls, cachedCalls, inputTokens, outputTokens, cost, ...dates];
    const progress = [journalOffset, rejudgeBytes, end?.state ?? null, end?.durationMs ?? null];
    this.remove(runId);
    this.insert("runs", [runId, ...progress, ...spent]);
    for (const [measure, { count, sum, squares }] of measures) {
      this.insert("measures", [runId, measure, count, sum, squares]);
    }
    this.runs.set(runId, run);
  }

  keepOnly(runIds: string[]): void {
    const kept = new Set(runIds);
    for (const runId of this.runs.keys()) if (!kept.has(runId)) this.remove(runId);
  }

  /** Saves what has changed. */
  close(): void {
    // Without VACUUM, the file would not shrink when runs are deleted.
    if (this.changed) writeIndexFile(this.store, this.database.run("COMMIT; VACUUM").export());
    this.database.close();
  }

  private remove(runId: string): void {
    this.changed = true;
    if (!this.runs.delete(runId)) return;
    this.database.run("DELETE FROM runs WHERE run = ?", [runId]);
    this.database.run("DELETE FROM measures WHERE run = ?", [runId]);
  }

  private insert(table: string, values: SqlValue[]): void {
    this.database.run(`INSERT INTO ${table} VALUES (${values.map(() => "?").join()})`, values);
  }

  private *select<Row>(table: string): Generator<Row> {
    const statement = this.database.prepare(`SELECT * FROM ${table}`);
    while (statement.step()) yield statement.getAsObject() as Row;
    statement.free();
  }
}

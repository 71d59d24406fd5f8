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
    calls INTEGER, cachedCalls INTEGER, inputTokens INTEGER, outputTokens INTEGER, cost REAL
  ) WITHOUT ROWID;
  CREATE TABLE measures (
    run TEXT, measure TEXT, count INTEGER, sum REAL, squares REAL, PRIMARY KEY (run, measure)
  ) WITHOUT ROWID;`;

// Apart, as an index that release 0.1.0 wrote lacks it.
const PRICE_DATES = `
  CREATE TABLE IF NOT EXISTS priceDates (
    run TEXT PRIMARY KEY, priceDate TEXT, targetPriceDate TEXT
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
}

interface PriceDatesRow {
  run: string;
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
      const { run, journalOffset, rejudgeBytes, state, durationMs, ...spending } = row;
      const end = state === null ? undefined : { state, durationMs };
      this.runs.set(run, { journalOffset, rejudgeBytes, end, spending, measures: new Map() });
    }
    for (const { run, priceDate, targetPriceDate } of this.select<PriceDatesRow>("priceDates")) {
      const spending = this.runs.get(run)?.spending;
      if (spending && priceDate) spending.priceDate = priceDate;
      if (spending && targetPriceDate) spending.targetPriceDate = targetPriceDate;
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
    return new RunIndex(store, database.run(PRICE_DATES).run("BEGIN"));
  }

  get(runId: string): IndexedRun | undefined {
    return this.runs.get(runId);
  }

  put(runId: string, run: IndexedRun): void {
    const { journalOffset, rejudgeBytes, end, spending, measures } = run;
    const { calls, cachedCalls, inputTokens, outputTokens, cost } = spending;
    const { priceDate = null, targetPriceDate = null } = spending;
    const progress = [journalOffset, rejudgeBytes, end?.state ?? null, end?.durationMs ?? null];
    this.remove(runId);
    this.insert("runs", [runId, ...progress, calls, cachedCalls, inputTokens, outputTokens, cost]);
    if (priceDate ?? targetPriceDate)
      this.insert("priceDates", [runId, priceDate, targetPriceDate]);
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
    // 0.1.0 leaves these behind when it removes a run.
    this.database.run("DELETE FROM priceDates WHERE run = ?", [runId]);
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

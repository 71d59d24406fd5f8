import type { RowPlace } from "../core/datasets/row";
import type { JsonObject } from "../core/json";
import type { RowRecord, RunHeader } from "../core/runs/run";
import type { Outcome } from "../core/runs/verdict";
import type { RunOverview } from "../core/runs/view";

const JSON_FORMAT = 1;

const NOT_REACHED: Outcome = { status: "skipped", reason: "The run ended before this row." };

/** Streams `run --json`. Rows finish in any order, and wait here for those before them. */
export class RunJson {
  private readonly waiting = new Map<number, string>();
  private written = 0;

  constructor(private readonly rows: RowPlace[]) {}

  start({ runId, settings, dataset }: RunHeader): void {
    const { mode, judge, scale } = settings;
    const head = { format: JSON_FORMAT, runId, mode, judge: judge.model, dataset, scale };
    process.stdout.write(`${JSON.stringify(head).slice(0, -1)},"rows":[`);
  }

  add(record: RowRecord): void {
    this.waiting.set(record.index, JSON.stringify(rowJson(record, record.outcome)));
    while (this.waiting.has(this.written)) this.writeNext();
  }

  end({ summary, state, error, notices, durationMs }: RunOverview): void {
    while (this.written < this.rows.length) this.writeNext();
    const tail = { state, error: error ?? null, notices, summary: { ...summary, durationMs } };
    process.stdout.write(`\n],${JSON.stringify(tail).slice(1)}\n`);
  }

  private writeNext(): void {
    const index = this.written++;
    const place = this.rows[index];
    const text = this.waiting.get(index) ?? (place && JSON.stringify(rowJson(place, NOT_REACHED)));
    this.waiting.delete(index);
    process.stdout.write(`${index === 0 ? "" : ","}\n${text}`);
  }
}

function rowJson({ id, line }: RowPlace, outcome: Outcome): JsonObject {
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  return {
    id,
    line,
    status: outcome.status,
    score: verdict?.score ?? null,
    pass: verdict?.pass ?? null,
    winner: verdict?.winner ?? null,
    criteria: verdict?.criteria ?? {},
    feedback: verdict?.feedback ?? null,
    samples: verdict?.samples ?? null,
    judges: verdict?.judges ?? [],
    metrics: {},
    warnings: verdict?.warnings ?? [],
    notes: "reason" in outcome ? [outcome.reason] : (verdict?.notes ?? []),
    error: outcome.status === "error" ? outcome.error : null,
  };
}

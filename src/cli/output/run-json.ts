import type { RowPlace } from "../../core/datasets/row";
import {
  documentEnd,
  documentRow,
  documentStart,
  rowJson,
  unreachedRowJson,
} from "../../core/export/result-json";
import { inertJsonInLog } from "../../core/reports/log-text";
import type { RowRecord, RunHeader } from "../../core/runs/run";
import type { RunOverview } from "../../core/runs/view";

/** Streams `run --json`. Rows finish in any order, and wait here for those before them. */
export class RunJson {
  private readonly waiting = new Map<number, string>();
  private written = 0;

  constructor(private readonly rows: RowPlace[]) {}

  start(header: RunHeader): void {
    process.stdout.write(inertJsonInLog(documentStart(header)));
  }

  add(record: RowRecord): void {
    this.waiting.set(record.index, documentRow(rowJson(record), record.index));
    while (this.waiting.has(this.written)) this.writeNext();
  }

  end(overview: RunOverview, open = false): void {
    while (this.written < this.rows.length) this.writeNext();
    process.stdout.write(inertJsonInLog(documentEnd(overview, open)));
  }

  private writeNext(): void {
    const index = this.written++;
    const place = this.rows[index];
    const text = this.waiting.get(index) ?? (place && documentRow(unreachedRowJson(place), index));
    this.waiting.delete(index);
    process.stdout.write(inertJsonInLog(text ?? ""));
  }
}

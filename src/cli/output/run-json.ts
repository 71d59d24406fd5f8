import type { RunView } from "../../app";
import type { RowPlace } from "../../core/datasets/row";
import {
  documentEnd,
  documentRow,
  documentStart,
  resultJson,
  type RowJson,
  unreachedRowJson,
} from "../../core/export/result-json";
import { inertJsonInLog } from "../../core/reports/log-text";
import { isFailure } from "../../core/runs/query";
import type { RowRecord, RunHeader } from "../../core/runs/run";
import { stream } from "./terminal";

/** Rows that would take more while they wait for a slow one are read back from the journal. */
const MOST_WAITING_CHARACTERS = 4_000_000;

interface Choice {
  /** Only the rows that failed or are in error. */
  failures?: boolean;
}

/** Streams `run --json`. Rows finish in any order, and wait here for those before them. */
export class RunJson {
  /** A row that is left out has no text. */
  private readonly waiting = new Map<number, string>();
  private waitingCharacters = 0;
  private next = 0;
  private written = 0;

  /** Prints the document up to its first row. */
  constructor(
    private readonly header: RunHeader,
    private readonly rows: RowPlace[],
    private readonly choice: Choice = {},
  ) {
    process.stdout.write(inertJsonInLog(documentStart(header)));
  }

  add(record: RowRecord): void {
    if (record.index !== this.next && this.waitingCharacters > MOST_WAITING_CHARACTERS) return;
    const text = this.textOf(resultJson(record, this.header.settings));
    this.waiting.set(record.index, text);
    this.waitingCharacters += text.length;
    while (this.waiting.has(this.next)) process.stdout.write(inertJsonInLog(this.takeNext()));
  }

  /** Prints the rows that are still due, from the view. Left `open`, it can be given more keys. */
  async end(view: RunView, open = false): Promise<void> {
    for (const place of this.rows.slice(this.next)) {
      const text = this.waiting.get(this.next) ?? this.textOf(await this.stored(view, place));
      await stream(this.takeNext(text));
    }
    await stream(documentEnd(view.overview(), open));
  }

  private async stored(view: RunView, place: RowPlace): Promise<RowJson> {
    const record = (await view.detail(place.id))?.records[0];
    return record ? resultJson(record, this.header.settings) : unreachedRowJson(place);
  }

  private textOf(row: RowJson): string {
    return this.choice.failures && !isFailure(row) ? "" : JSON.stringify(row);
  }

  private takeNext(text = this.waiting.get(this.next)): string {
    this.waitingCharacters -= this.waiting.get(this.next)?.length ?? 0;
    this.waiting.delete(this.next++);
    return text ? documentRow(text, this.written++) : "";
  }
}

import { closeSync, rmSync } from "node:fs";
import { UserError } from "../core/errors";
import type { ModelRequest } from "../core/models/model";
import type { RowRecord, RunEnd, RunHeader } from "../core/runs/run";
import { append, type Extent, openForAppend } from "./files";
import {
  JOURNAL_FORMAT,
  type JournalLine,
  type RecordLocation,
  type SharedLine,
} from "./journal-format";
import { packJournal } from "./journal-packer";
import { journalPath } from "./journal-paths";
import { finishRemovals } from "./remove-runs";

/** A row's requests, to its target and its judge, have a few beginnings between them. */
const RECENT = 4;

/** Packing a smaller journal would save little, and make a run of a few rows slower. */
const WORTH_PACKING_BYTES = 32 * 1024;

/** The one writer of a run's journal. Each line is on disk when its method returns. */
export class JournalWriter {
  private readonly path: string;
  private readonly file: number;
  private size = 0;
  private failure: UserError | undefined;
  /** The last used first. */
  private shared: { line: SharedLine; extent: Extent }[] = [];

  constructor(
    private readonly store: string,
    private readonly header: RunHeader,
  ) {
    this.path = journalPath(store, header);
    this.file = openForAppend(store, this.path);
    try {
      this.write({ type: "run", format: JOURNAL_FORMAT, ...header });
    } catch (error) {
      this.close();
      rmSync(this.path, { force: true });
      throw error;
    }
  }

  addRow(record: RowRecord): RecordLocation {
    const exchanges = record.exchanges.map(({ request, ...exchange }) => ({
      ...exchange,
      shared: this.share(request),
      messages: request.messages.slice(1),
    }));
    return { path: this.path, extent: this.write({ type: "row", ...record, exchanges }) };
  }

  end(end: RunEnd): void {
    this.write({ type: "end", ...end });
  }

  close(): void {
    closeSync(this.file);
  }

  /** For a journal that has its end, and is closed. It never rejects. */
  async pack(): Promise<void> {
    if (this.failure || this.size < WORTH_PACKING_BYTES) return;
    await packJournal(this.store, this.header);
    // A deletion may have been waiting for this. The next one reports what fails here.
    await finishRemovals(this.store).catch(() => undefined);
  }

  private share({ messages: [message], schema }: ModelRequest): Extent {
    const known = this.shared.find(
      ({ line }) =>
        line.schema === schema &&
        line.message?.content === message?.content &&
        line.message?.role === message?.role,
    );
    const line: SharedLine = { type: "shared", message, schema };
    const entry = known ?? { line, extent: this.write(line) };
    if (entry !== this.shared[0]) {
      this.shared = [entry, ...this.shared.filter((other) => other !== entry)].slice(0, RECENT);
    }
    return entry.extent;
  }

  private write(line: JournalLine): Extent {
    // After a write that failed part way, offsets would be wrong and the next line would be torn.
    if (this.failure) throw this.failure;
    const offset = this.size;
    try {
      this.size += append(this.file, this.path, `${JSON.stringify(line)}\n`);
    } catch (error) {
      if (error instanceof UserError) this.failure = error;
      throw error;
    }
    return [offset, this.size - offset - 1];
  }
}

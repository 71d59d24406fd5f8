import { MAX_ROW_SIZE } from "./limits";
import type { LineReader } from "./line-reader";
import { isBlank, type Line, textOf } from "./lines";
import { badRecord, type Notify, type RawRecord } from "./record";
import { Columns } from "./table-columns";
import { findLayout, SAMPLE_LINES, titleNotice } from "./table-layout";
import { isEmptyRow, RowSplitter, type TableRow } from "./table-rows";

/** Reads CSV and TSV. It holds back the first lines, which tell the layout. */
export class TableReader implements LineReader {
  stopped = false;
  private sample: Line[] = [];
  private sampleSize = 0;
  private splitter?: RowSplitter;
  private columns?: Columns;

  constructor(
    private delimiter: string,
    private readonly notify: Notify,
  ) {}

  *read(line: Line): Generator<RawRecord> {
    if (this.splitter) {
      yield* this.toRecords(this.splitter.read(line));
      return;
    }
    if (this.sample.length === 0 && isBlank(line)) return;
    this.sample.push(line);
    this.sampleSize += line.text.length;
    if (this.sample.length === SAMPLE_LINES || this.sampleSize > MAX_ROW_SIZE) yield* this.start();
  }

  *end(): Generator<RawRecord> {
    if (!this.splitter) yield* this.start();
    yield* this.toRecords(this.splitter?.end() ?? []);
  }

  private *start(): Generator<RawRecord> {
    const { dialect, headerLine, titleLine } = findLayout(this.sample, this.delimiter);
    if (titleLine !== undefined) this.notify(titleNotice(headerLine));
    this.delimiter = dialect.delimiter;
    this.splitter = new RowSplitter(dialect);
    for (const line of this.sample.splice(0)) if (line.number >= headerLine) yield* this.read(line);
  }

  private *toRecords(rows: Iterable<TableRow>): Generator<RawRecord> {
    for (const row of rows) {
      if (this.stopped || isEmptyRow(row)) continue;
      if (this.columns) {
        const record = this.columns.toRecord(row);
        if (record) yield record;
      } else if (row.fault) {
        this.stopped = true;
        const message = `${row.fault.message} Without its header, the table cannot be read.`;
        yield badRecord({ ...row.fault, message }, textOf(row.lines));
      } else this.columns = new Columns(row.cells, this.delimiter, this.notify);
    }
  }
}

import { MAX_COLUMNS, MAX_ROW_SIZE, megabytes } from "./limits";
import type { Line } from "./lines";
import type { Fault } from "./record";

export interface Dialect {
  delimiter: string;
  /** A space follows each delimiter, as when a table is typed by hand. */
  spaced?: boolean;
}

export interface TableRow {
  lines: [Line, ...Line[]];
  cells: string[];
  fault?: Fault;
  /** The fault is a quote that does not pair up. */
  strayQuote?: boolean;
}

const CURE = 'Put the whole cell in quotes, and write each quote inside it as "".';
const UNCLOSED = `The quote that opens this cell is not closed where a cell ends. ${CURE}`;
const TOO_LONG = `This row is longer than ${megabytes(MAX_ROW_SIZE)}. Close its quote, or shorten it.`;
const TOO_WIDE = `This row has over ${MAX_COLUMNS} cells. Put each row on a line of its own.`;
const MAX_ROW_LINES = 1_000_000;

/**
 * Cuts lines into rows of cells. A quote that does not pair up costs the line where its row starts;
 * the lines that it swallowed are read again.
 */
export class RowSplitter {
  private row?: TableRow;
  /** The text so far of a cell whose quote is open. */
  private quoted?: string;
  private quoteColumn = 1;
  private size = 0;

  constructor(private readonly dialect: Dialect) {}

  *read(line: Line): Generator<TableRow> {
    const row = this.extend(line);
    if (row.strayQuote) yield* this.recover(row);
    else if (!this.row) yield row;
  }

  *end(): Generator<TableRow> {
    while (this.row) yield* this.recover(this.giveUp(this.row, UNCLOSED));
  }

  private *recover(failed: TableRow): Generator<TableRow> {
    const [first, ...swallowed] = failed.lines;
    yield { ...failed, lines: [first] };
    const last = swallowed.pop();
    for (const line of swallowed) {
      const row = this.extend(line);
      // A quote left open here would run into the same end, and finding that out is quadratic.
      yield this.row ? this.giveUp(row, UNCLOSED) : row;
    }
    if (last) yield* this.read(last);
  }

  private giveUp(row: TableRow, message: string): TableRow {
    this.row = this.quoted = undefined;
    const [{ number, fault }] = row.lines;
    row.fault = fault ?? { line: number, column: this.quoteColumn, message };
    row.strayQuote = true;
    return row;
  }

  private extend(line: Line): TableRow {
    const row: TableRow = this.row ?? { lines: [line], cells: [] };
    if (this.row) row.lines.push(line);
    this.size = (this.row ? this.size + 1 : 0) + line.text.length;
    row.fault ??= line.fault;
    if (this.size > MAX_ROW_SIZE || row.lines.length > MAX_ROW_LINES) {
      return this.giveUp(row, TOO_LONG);
    }
    if (!this.splitInto(row, line.text)) return this.giveUp(row, UNCLOSED);
    if (row.cells.length > MAX_COLUMNS) {
      row.fault ??= { line: row.lines[0].number, column: 1, message: TOO_WIDE };
    }
    this.row = this.quoted === undefined ? undefined : row;
    return row;
  }

  /** False where text follows a closing quote. */
  private splitInto({ cells, lines }: TableRow, text: string): boolean {
    const { delimiter, spaced } = this.dialect;
    for (let at = 0; at <= text.length; at++) {
      if (this.quoted === undefined) {
        if (cells.length > MAX_COLUMNS) break;
        if (spaced && at > 0 && text[at] === " ") at++;
        if (text[at] !== '"') {
          const next = text.indexOf(delimiter, at);
          const end = next < 0 ? text.length : next;
          cells.push(text.slice(at, end));
          at = end;
          continue;
        }
        this.quoted = "";
        at++;
        if (lines.length === 1) this.quoteColumn = at;
      }
      const end = closingQuote(text, at);
      // For millions of quotes, `replaceAll` takes far more time and memory.
      this.quoted += text.slice(at, end).split('""').join('"');
      if (end === text.length) {
        this.quoted += "\n";
        break;
      }
      cells.push(this.quoted);
      this.quoted = undefined;
      at = end + 1;
      while (text[at] === " ") at++;
      if (at < text.length && text[at] !== delimiter) return false;
    }
    return true;
  }
}

function closingQuote(text: string, from: number): number {
  let at = text.indexOf('"', from);
  while (at >= 0 && text[at + 1] === '"') at = text.indexOf('"', at + 2);
  return at < 0 ? text.length : at;
}

export function isFilled(cell: string): boolean {
  return cell.trim() !== "";
}

export function isEmptyRow({ cells, fault }: TableRow): boolean {
  return !fault && !cells.some(isFilled);
}

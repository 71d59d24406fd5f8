import { type CellValue, dateToSerial, type Sheet } from "hucre";
import { cellRef } from "hucre/xlsx";
import { format } from "numfmt";
import { plural } from "../../runs/wording";
import { MAX_ROW_SIZE, megabytes } from "./limits";
import type { Notify, RawRecord } from "./record";
import { Columns } from "./table-columns";
import { headerIndex, SAMPLE_LINES, titleNotice } from "./table-layout";
import { isEmptyRow, type TableRow } from "./table-rows";
import { refused, sizeCounter } from "./whole-file";

/** Excel shows its two default formats of dates as the reader's country writes them. */
const LOCAL_DATES = new Map([
  ["m/d/yyyy", "yyyy-mm-dd"],
  ["m/d/yyyy h:mm", "yyyy-mm-dd hh:mm"],
]);
const DURATION = /\[(h+|m+|s+)\]/i;
const RECALCULATE = "Open the workbook in Excel or LibreOffice, recalculate it, and save it.";

/** The records that the sheet would give if it were saved as CSV. A line is a row's number. */
export function sheetRecords(sheet: Sheet, is1904: boolean, notify: Notify): RawRecord[] {
  const rows = [...rowsOf(sheet, is1904)];
  const at = headerIndex(rows.slice(0, SAMPLE_LINES));
  const [header, ...body] = rows.slice(at);
  if (!header) return [];
  if (header.fault) throw refused(header.fault.message);
  const headerLine = header.lines[0].number;
  if (at > 0) notify(titleNotice(headerLine));
  noticesOn(sheet, headerLine).forEach((notice) => notify(notice));
  const columns = new Columns(header.cells, undefined, notify);
  return body.flatMap((row) => columns.toRecord(row) ?? []);
}

function* rowsOf({ rows, cells: details }: Sheet, is1904: boolean): Generator<TableRow> {
  // A text is stored once, however many cells hold it.
  const countSize = sizeCounter();
  for (const [at, values] of rows.entries()) {
    const line = at + 1;
    let fault: TableRow["fault"];
    const cells = values.map((value, column) => {
      const { formula, style } = details?.get(`${at},${column}`) ?? {};
      if (formula !== undefined && value === null) {
        const message = `The formula in ${cellRef(at, column)} has no stored result. ${RECALCULATE}`;
        fault ??= { line, column: column + 1, message };
      }
      const text = shown(value, style?.numFmt, is1904);
      countSize(text.length);
      return text;
    });
    const text = cells.join("\t");
    if (text.length > MAX_ROW_SIZE) {
      const message = `This row is longer than ${megabytes(MAX_ROW_SIZE)}. Shorten it.`;
      fault ??= { line, column: 1, message };
    }
    const row: TableRow = { lines: [{ number: line, text }], cells, fault };
    if (fault || !isEmptyRow(row)) yield row;
  }
}

/** A cell as Excel shows it: who types 15% or 00420 does not mean 0.15 or 420. */
function shown(value: CellValue, pattern = "General", is1904: boolean): string {
  if (value === null) return "";
  if (typeof value === "string") return value.replace(/\r\n?/g, "\n");
  if (typeof value === "boolean") return value ? "TRUE" : "FALSE";
  const formatted = (number: number): string =>
    format(LOCAL_DATES.get(pattern) ?? pattern, number, { throws: false, invalid: "" }).trim();
  if (value instanceof Date) {
    return formatted(dateToSerial(value, is1904 && DURATION.test(pattern))) || value.toISOString();
  }
  // Excel keeps 15 digits, and hides the noise of arithmetic beyond them.
  const plain = String(Number.isInteger(value) ? value : Number(value.toPrecision(15)));
  return /^(general|@)$/i.test(pattern) ? plain : formatted(value) || plain;
}

/** What the sheet shows a person, and its rows do not hold. */
function noticesOn(sheet: Sheet, headerLine: number): string[] {
  const { cells = [], merges = [], rowDefs = [], images = [], textBoxes = [] } = sheet;
  const notices: string[] = [];
  const results: CellValue[] = [];
  const errors: string[] = [];
  for (const [place, { type, formula, value }] of cells) {
    const [row = 0, column = 0] = place.split(",").map(Number);
    if (formula !== undefined) results.push(value);
    if (type === "error") errors.push(`${String(value)} in ${cellRef(row, column)}`);
  }
  if (errors[0]) {
    const count = plural(errors.length, "cell");
    notices.push(
      `An error is read as text in ${count}, such as ${errors[0]}. Fix it in the sheet.`,
    );
  }
  if (results.length > 0 && results.every((result) => result === 0)) {
    notices.push(
      `Every formula is read as 0, which programs store in place of a result. If that is wrong: ${RECALCULATE}`,
    );
  }
  const merge = merges.find(({ endRow }) => endRow + 1 >= headerLine);
  if (merge) {
    const range = `${cellRef(merge.startRow, merge.startCol)}:${cellRef(merge.endRow, merge.endCol)}`;
    notices.push(
      `Of merged cells, such as ${range}, only the first holds the value. Unmerge them, and fill in the others.`,
    );
  }
  const hidden = [...rowDefs].filter(([at, row]) => row.hidden && at >= headerLine).length;
  if (hidden > 0) {
    notices.push(`Rows that are hidden or filtered out are read too (${plural(hidden, "row")}).`);
  }
  if (images.length + textBoxes.length > 0) {
    notices.push("The sheet's pictures and text boxes are not read. Only its cells are.");
  }
  return notices;
}

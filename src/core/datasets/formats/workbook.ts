import type { Sheet } from "hucre";
import { readXlsx } from "hucre/xlsx";
import { fromBufferPromise } from "yauzl";
import { quoteAll } from "../../text";
import { isOfficeContainer } from "./encoding";
import type { Notify, RawRecord } from "./record";
import { sheetRecords } from "./sheet";
import { refused, requireFewValues, sizeCounter } from "./whole-file";

const ENCRYPTED = Buffer.from("EncryptedPackage", "utf16le");
const CELL_PLACE = /<(?:\w+:)?c(?=[\s/>])(?:[^<>]*?\sr\s*=\s*["']([A-Z]+)(\d+))?/gi;

export async function readFile(bytes: Buffer, notify: Notify, name?: string): Promise<RawRecord[]> {
  if (isOfficeContainer(bytes)) {
    throw refused(
      bytes.includes(ENCRYPTED)
        ? "This workbook is protected by a password. Save a copy without one."
        : "This workbook is in the old .xls format. Open it in Excel, and save it as .xlsx or CSV.",
    );
  }
  await requireModest(bytes);
  const { sheets, dateSystem } = await readXlsx(bytes, { readStyles: true });
  const sheet = name === undefined ? onlySheet(sheets, notify) : namedSheet(sheets, name);
  return sheet ? sheetRecords(sheet, dateSystem === "1904", notify) : [];
}

/** The reader unpacks whatever it is given, and makes every cell up to a sheet's last. */
async function requireModest(bytes: Buffer): Promise<void> {
  const archive = await fromBufferPromise(bytes);
  const countSize = sizeCounter();
  let cells = 0;
  for await (const entry of archive.eachEntry()) {
    countSize(entry.uncompressedSize);
    // The stream fails as soon as it gives more than the entry declares.
    const chunks: Buffer[] = [];
    for await (const chunk of await archive.openReadStreamPromise(entry)) {
      chunks.push(chunk as Buffer);
    }
    const part = Buffer.concat(chunks);
    if (part.includes("sheetData")) cells += cellsSpanned(part.toString("latin1"));
    requireFewValues(cells, "cells, counting the empty ones before each sheet's last");
  }
}

function cellsSpanned(xml: string): number {
  let [rows, columns, count] = [0, 0, 0];
  for (const [, letters = "", row = 0] of xml.matchAll(CELL_PLACE)) {
    let column = 0;
    for (const letter of letters) column = column * 26 + parseInt(letter, 36) - 9;
    columns = Math.max(columns, column);
    rows = Math.max(rows, Number(row));
    count++;
  }
  return Math.max(count, rows * columns);
}

function onlySheet(sheets: Sheet[], notify: Notify): Sheet | undefined {
  const filled = sheets.filter(({ rows }) => rows.some((row) => row.some((cell) => cell !== null)));
  const visible = filled.filter(({ hidden, veryHidden }) => !hidden && !veryHidden);
  const choices = visible.length > 0 ? visible : filled;
  const candidates = choices.map(({ name }) => name);
  if (choices.length > 1) {
    throw refused(
      `This workbook has several sheets with rows: ${quoteAll(candidates)}. ` +
        `Name the one to judge in the suite, as in sheet: ${JSON.stringify(candidates[0])}.`,
      { field: "sheet", candidates },
    );
  }
  const hidden = filled.filter((sheet) => !choices.includes(sheet)).map(({ name }) => name);
  if (hidden.length > 0) {
    notify(`Hidden sheets are not read: ${quoteAll(hidden)}. To read one, set sheet in the suite.`);
  }
  return choices[0];
}

function namedSheet(sheets: Sheet[], wanted: string): Sheet {
  // Excel allows no two names that differ only in their case.
  const plain = (name: string): string => name.trim().toLowerCase();
  const sheet =
    sheets.find(({ name }) => name === wanted) ??
    sheets.find(({ name }) => plain(name) === plain(wanted));
  if (sheet) return sheet;
  const names = quoteAll(sheets.map(({ name }) => name));
  throw refused(
    `This workbook has no sheet "${wanted}". Set the suite's sheet to one of ${names}.`,
  );
}

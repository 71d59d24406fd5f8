// Writes rows into a dataset's text, in its own layout. No character that is there already changes.

import { stringify } from "yaml";
import { findLayout, SAMPLE_LINES } from "../datasets/formats/table-layout";
import { RowSplitter } from "../datasets/formats/table-rows";
import { asText, type JsonObject } from "../json";

export interface Table {
  header: string[];
  delimiter: string;
}

/** Undefined unless the file is a table. One without text gets these `columns`. */
export function tableOf(name: string, text: string, columns: string[] = []): Table | undefined {
  if (!/\.[ct]sv$/i.test(name)) return undefined;
  const usual = /\.tsv$/i.test(name) ? "\t" : ",";
  if (text.trim() === "") return { header: columns, delimiter: usual };
  const lines = text
    .replace(/^\ufeff/, "")
    .split(/\r\n|\n|\r/, SAMPLE_LINES)
    .map((line, at) => ({ number: at + 1, text: line }));
  const { dialect, headerLine } = findLayout(lines, usual);
  const splitter = new RowSplitter(dialect);
  const [first] = lines.slice(headerLine - 1).flatMap((line) => [...splitter.read(line)]);
  return { header: first?.cells.map((cell) => cell.trim()) ?? [], delimiter: dialect.delimiter };
}

export function withRecords(name: string, text: string, records: JsonObject[]): string {
  const eol = /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
  const isEmpty = text.trim() === "";
  const appended = (lines: string[]): string =>
    (isEmpty || /[\r\n]$/.test(text) ? text : text + eol) + lines.join(eol) + eol;

  const table = tableOf(name, text, Object.keys(records[0] ?? {}));
  if (table) {
    const rows = records.map((record) => table.header.map((column) => record[column]));
    const lines = isEmpty ? [table.header, ...rows] : rows;
    return appended(lines.map((cells) => cells.map(cellOf).join(table.delimiter)));
  }
  if (/\.ya?ml$/i.test(name)) {
    const indent = /^( *)-(\s|$)/m.exec(text)?.[1] ?? "";
    const lines = stringify(records, { lineWidth: 0, blockQuote: false }).trimEnd().split("\n");
    return appended(lines.map((line) => indent + line));
  }
  const lines = records.map(asText);
  if (isEmpty && /\.json$/i.test(name)) return `[${eol}  ${lines.join(`,${eol}  `)}${eol}]${eol}`;
  // The list is the whole file, or the last thing in an object that takes several lines.
  const isWrapped = /\.json$/i.test(name) && /^\s*\{[ \t]*[\r\n]/.test(text);
  if (!isWrapped && !/^\s*\[/.test(text)) return appended(lines);
  const end = text.slice(0, text.lastIndexOf("]")).trimEnd().length;
  const indent = /\[\s*?[\r\n]([ \t]+)\{/.exec(text)?.[1] ?? "  ";
  const added = lines.map((line) => eol + indent + line).join(",");
  return text.slice(0, end) + (text[end - 1] === "[" ? "" : ",") + added + text.slice(end);
}

function cellOf(value: unknown): string {
  const text = asText(value ?? "");
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

import { stringify } from "yaml";

function table(rows, delimiter = ",", quoteAll = false) {
  const names = Object.keys(rows[0]);
  const quote = (cell) =>
    quoteAll || /["\n]/.test(cell) || cell.includes(delimiter)
      ? `"${cell.replaceAll('"', '""')}"`
      : cell;
  return [names, ...rows.map((row) => names.map((name) => row[name]))]
    .map((cells) => `${cells.map(quote).join(delimiter)}\n`)
    .join("");
}

const each = (write) => (rows) => rows.map(write).join("");

const TREE_WRITERS = {
  "lines.jsonl": each((row) => `${JSON.stringify(row)}\n`),
  "lines.json": each((row) => `${JSON.stringify(row)}\n\n`),
  "pretty.jsonl": each((row) => `${JSON.stringify(row, null, 2)}\n`),
  "unindented.jsonl": each((row) => `${JSON.stringify(row, null, 1).replace(/\n +/g, "\n")}\n`),
  "joined.jsonl": each((row) => JSON.stringify(row, null, 2)),
  "list.jsonl": (rows) => `[\n${rows.map((row) => JSON.stringify(row)).join(",\n")}\n]\n`,
  "list.json": (rows) => JSON.stringify(rows, null, "\t"),
  "minified.json": (rows) => JSON.stringify(rows),
  "list.yaml": (rows) => stringify(rows),
  "documents.yml": each((row) => `---\n${stringify(row)}`),
};

export const TABLE_WRITERS = {
  "commas.csv": (rows) => table(rows),
  "quoted.csv": (rows) => table(rows, ",", true),
  "semicolons.csv": (rows) => table(rows, ";"),
  "tabs.csv": (rows) => table(rows, "\t"),
  "tabs.TSV": (rows) => table(rows, "\t"),
  "declared.csv": (rows) => `sep=|\n${table(rows, "|")}`,
  "titled.csv": (rows) => `Support answers, March\n\n${table(rows)}`,
};

export const WRITERS = { ...TREE_WRITERS, ...TABLE_WRITERS };

export const SAVES = {
  plain: (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  CR: (text) => text.replaceAll("\n", "\r"),
  "a byte-order mark": (text) => `\ufeff${text}`,
  "blank lines around": (text) => `\n\n${text}\n\n`,
  "a Markdown fence": (text) => `\`\`\`text\n${text.replace(/\n?$/, "\n")}\`\`\`\n\n`,
  "no final newline": (text) => text.replace(/\n$/, ""),
  "UTF-16 LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16 BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "unmarked UTF-16 LE": (text) => Buffer.from(text, "utf16le"),
  "unmarked UTF-16 BE": (text) => Buffer.from(text, "utf16le").swap16(),
};

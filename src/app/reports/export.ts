import { dirname, extname, resolve } from "node:path";
import { inFileOrder } from "../../core/compare/match-runs";
import { UserError } from "../../core/errors";
import { exportedJson, exportedRow, type ExportedRow } from "../../core/export/export-row";
import { columnsFilledBy, csvColumns, csvHeader, csvRow } from "../../core/export/result-csv";
import { documentEnd, documentRow, documentStart } from "../../core/export/result-json";
import { inTimeSlices } from "../../engine/time-slices";
import type { RunView } from "../run/run-view";
import { isSameFile, prepareToWrite, writeWhole } from "../workspace/write-files";
import { htmlReport } from "./report-files";
import { junitReport, markdownReport } from "./run-report";

/** `rows` reads the rows from the journal, as often as it is called. */
type Writer = (view: RunView, rows: () => AsyncIterable<ExportedRow>) => AsyncIterable<string>;

const WRITERS: Partial<Record<string, Writer>> = {
  async *".jsonl"(_view, rows) {
    for await (const row of rows()) yield `${JSON.stringify(exportedJson(row))}\n`;
  },

  async *".json"(view, rows) {
    const overview = view.overview();
    yield documentStart(view.header);
    let index = 0;
    for await (const row of rows()) yield documentRow(JSON.stringify(exportedJson(row)), index++);
    yield documentEnd(overview);
  },

  async *".csv"(view, rows) {
    const present = new Set<string>();
    const others = new Set<string>();
    for await (const row of rows()) {
      for (const name of columnsFilledBy(row.result)) present.add(name);
      for (const name of Object.keys(row.columns)) others.add(name);
    }
    const columns = csvColumns(present, others, view.header.settings);
    yield csvHeader(columns);
    for await (const row of rows()) yield csvRow(columns, row);
  },

  async *".md"(view) {
    yield await markdownReport(view);
  },

  async *".html"(view) {
    yield* await htmlReport(view);
  },

  ".xml": junitReport,
};

/**
 * Writes each row's fields and newest verdict, in the format that the extension names. A run
 * knows its dataset only by a relative name: without `datasetPath`, any file that fits is spared.
 */
export async function exportRun(view: RunView, path: string, datasetPath?: string): Promise<void> {
  prepareExport(path, datasetPath === undefined ? view.header.dataset : resolve(datasetPath));
  const summaries = await view.list({ sort: "line", filter: "all", search: "" });
  const ordered = inFileOrder({ rows: summaries });

  async function* rows(): AsyncGenerator<ExportedRow> {
    for await (const { id } of inTimeSlices(ordered)) {
      const record = (await view.detail(id))?.records[0];
      if (record) yield exportedRow(record, view.header.settings);
    }
  }
  await writeWhole(path, writerFor(path)(view, rows));
}

/** Throws a `UserError` if a run of this dataset could not be exported to `path`. */
export function prepareExport(path: string, dataset: string): void {
  writerFor(path);
  const roots = [...foldersAbove(resolve(path)), process.cwd()];
  if (roots.some((root) => isSameFile(path, resolve(root, dataset)))) {
    throw new UserError(`${path} is this run's dataset. Export to a file of another name.`);
  }
  prepareToWrite(path);
}

function writerFor(path: string): Writer {
  const writer = WRITERS[extname(path).toLowerCase()];
  if (writer) return writer;
  throw new UserError(
    `Cannot export to ${path}. End its name in .jsonl, .json, .csv, .md, .html or .xml.`,
  );
}

function foldersAbove(path: string): string[] {
  const folder = dirname(path);
  return folder === path ? [] : [folder, ...foldersAbove(folder)];
}

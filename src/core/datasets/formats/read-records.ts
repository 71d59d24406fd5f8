import type { DatasetSource } from "../row";
import { type Encoding, evidentEncoding, headOf, refusalOf } from "./encoding";
import { isBinaryDataset } from "./format-names";
import { MAX_DOCUMENT_SIZE, MAX_ROW_SIZE } from "./limits";
import { type LineReader, readWith } from "./line-reader";
import { isBlank, type Line, type Lines, readLines } from "./lines";
import { badRecord, type Notify, type RawRecord } from "./record";
import { TableReader } from "./table";

type Format = "jsonl" | "json" | "csv" | "tsv" | "yaml";

const FORMATS = new Map<string, Format>([
  [".jsonl", "jsonl"],
  [".ndjson", "jsonl"],
  [".json", "json"],
  [".csv", "csv"],
  [".tsv", "tsv"],
  [".yaml", "yaml"],
  [".yml", "yaml"],
]);

/** Streams a file's records in batches. Whatever the bytes are, it yields and does not throw. */
export async function* readRecords(
  source: DatasetSource,
  notify: Notify,
): AsyncGenerator<RawRecord[]> {
  if (isBinaryDataset(source.name)) {
    yield* (await import("./binary")).readBinary(source, notify);
    return;
  }
  const head = await headOf(source.open());
  const refusal = refusalOf(head);
  if (refusal) {
    yield [badRecord({ line: 1, column: 1, message: refusal })];
    return;
  }

  const evident = evidentEncoding(head);
  let encoding: Encoding = evident ?? "utf-8";
  const extension = source.name.slice(source.name.lastIndexOf(".")).toLowerCase();
  const format =
    FORMATS.get(extension) ?? (await sniff(withoutFence(readLines(source.open(), encoding))));
  const isTable = format === "csv" || format === "tsv";
  if (isTable && !evident && (await isLegacyText(readLines(source.open(), encoding)))) {
    encoding = "windows-1252";
    notify(
      "The file is not UTF-8, so it is read as Windows-1252. If letters look wrong, save it as UTF-8.",
    );
  }

  const maxLine = format === "json" ? MAX_DOCUMENT_SIZE : MAX_ROW_SIZE;
  const lines = withoutFence(readLines(source.open(), encoding, maxLine));
  yield* readWith(await readerFor(format, notify), lines);
}

async function readerFor(format: Format, notify: Notify): Promise<LineReader> {
  if (format === "csv") return new TableReader(",", notify);
  if (format === "tsv") return new TableReader("\t", notify);
  if (format === "yaml") return new (await import("./yaml")).YamlReader();
  return new (await import("./json")).JsonReader();
}

/** Tells the format from the first line that is not a comment. */
async function sniff(lines: Lines): Promise<Format> {
  for await (const batch of lines) {
    const text = batch.find((line) => !isBlank(line) && !line.text.startsWith("#"))?.text;
    if (text === undefined) continue;
    if (/^\s*([{[]|$)/.test(text)) return "json";
    return /^\s*(---|%YAML|-(\s|$)|[\w-]+:(\s|$))/.test(text) ? "yaml" : "csv";
  }
  return "json";
}

/** UTF-8 with a few damaged lines is still UTF-8: another encoding would garble the good ones. */
async function isLegacyText(lines: Lines): Promise<boolean> {
  let balance = 0;
  for await (const batch of lines) {
    for (const { text, fault } of batch) {
      if (Buffer.byteLength(text) > text.length) balance += fault ? 1 : -1;
    }
  }
  return balance > 0;
}

const OPENING = /^```\w*\s*$/;
const CLOSING = /^```\s*$/;
const MAX_HELD_LINES = 100;

/** Blanks the Markdown fence around a whole file, as when it is pasted from a chat. */
async function* withoutFence(lines: Lines): AsyncGenerator<Line[]> {
  let isFenced: boolean | undefined;
  /** A fence and the blank lines after it, until it is known whether they end the file. */
  const held: Line[] = [];

  function pass(line: Line): Line[] {
    if (isFenced === undefined && !isBlank(line)) {
      isFenced = OPENING.test(line.text);
      if (isFenced) return [{ ...line, text: "" }];
    }
    if (!isFenced) return [line];
    if (held.length > 0 && held.length < MAX_HELD_LINES && isBlank(line)) {
      held.push(line);
      return [];
    }
    const released = held.splice(0);
    (CLOSING.test(line.text) ? held : released).push(line);
    return released;
  }

  for await (const batch of lines) yield isFenced === false ? batch : batch.flatMap(pass);
}

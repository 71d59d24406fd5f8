import { LosslessNumber } from "lossless-json";
import { isIndexLike, isObject, type JsonObject, tryParse } from "../../json";
import { JsonBlock } from "./json-block";
import { parseJson } from "./json-trees";
import { MAX_DOCUMENT_SIZE, MAX_VALUES, megabytes, millions, SAVE_AS_JSONL } from "./limits";
import type { LineReader } from "./line-reader";
import { isBlank, type Line } from "./lines";
import { badRecord, type RawRecord } from "./record";
import { recordOf, recordsOf, setField } from "./tree";

const TOO_LARGE = `This JSON is over the limit of ${megabytes(MAX_DOCUMENT_SIZE)} or ${millions(MAX_VALUES)} values. ${SAVE_AS_JSONL}`;

/** Reads JSON and JSONL alike, as people put either in a file of either name. */
export class JsonReader implements LineReader {
  stopped = false;
  private block?: JsonBlock;
  private isFirstBlock = true;

  *read(line: Line): Generator<RawRecord> {
    if (this.block && !this.block.isOpen && isBlank(line)) return;
    if (this.block && !(this.block.isOpen && this.block.accepts(line))) yield* this.close(false);
    if (!this.block) {
      if (isBlank(line)) return;
      const fields = line.fault ? undefined : plainRow(line.text);
      if (fields) {
        this.isFirstBlock = false;
        yield recordOf({ value: fields, line: line.number, endLine: line.number });
        return;
      }
      this.block = new JsonBlock(line.number);
    }
    this.block.add(line);
    if (this.block.isTooLarge) {
      this.stopped = true;
      yield badRecord({ line: this.block.firstLine, column: 1, message: TOO_LARGE });
    }
  }

  end(): Iterable<RawRecord> {
    return this.close(this.isFirstBlock);
  }

  private *close(isWholeFile: boolean): Generator<RawRecord> {
    if (!this.block) return;
    const { texts, firstLine, faults, isOpen } = this.block;
    this.block = undefined;
    this.isFirstBlock = false;
    while (texts.length > 1 && texts.at(-1)?.trim() === "") {
      if (faults.has(firstLine + texts.length - 1)) break;
      texts.pop();
    }

    const text = texts.join("\n");
    const parsed = faults.values().next().value ?? parseJson(text, firstLine);
    const isClosedList = text.startsWith("[") && !isOpen;
    if (Array.isArray(parsed)) {
      // One line among others is one row, so a list there is not a list of rows.
      if (texts.length === 1 && !isWholeFile) yield* parsed.map(recordOf);
      else for (const tree of parsed) yield* recordsOf(tree);
    } else if (!isClosedList && swallowsRows(texts)) {
      for (const [at, each] of texts.entries()) {
        yield* readAlone({ number: firstLine + at, text: each, fault: faults.get(firstLine + at) });
      }
    } else {
      const lastLine = firstLine + texts.length - 1;
      const loss = texts.length > 1 ? ` Lines ${firstLine} to ${lastLine} were not read.` : "";
      yield badRecord({ ...parsed, message: parsed.message + loss }, text);
    }
  }
}

/** A line of JSONL that was cut short runs on into the rows below it. */
function swallowsRows(texts: string[]): boolean {
  return texts.some((text, at) => at > 0 && /^\{\s*\S/.test(text));
}

function readAlone(line: Line): RawRecord[] {
  if (isBlank(line)) return [];
  const parsed = line.fault ?? parseJson(line.text, line.number);
  return Array.isArray(parsed) ? parsed.map(recordOf) : [badRecord(parsed, line.text)];
}

const MAX_SIZE = 1024 * 1024;
const MAX_DEPTH = 16;
// Both may also match inside text, which only sends a row the slow way.
const KEY_END = /"\s*:/g;
const NUMBER = /[:,[]\s*(-?\d[\d.eE+-]*)(?=\s*[,\]}])/g;

/** Reads a row with the built-in parser, which is much faster, unless it could lose a digit, a key or their order. */
function plainRow(text: string): JsonObject | undefined {
  if (text.length > MAX_SIZE || !text.startsWith("{") || !text.endsWith("}")) return undefined;
  const row = tryParse(text);
  if (!isObject(row)) return undefined;
  let keys = 0;
  let hasNumbers = false;
  let isDeep = false;
  let isReordered = false;

  function exact(value: unknown, depth: number): unknown {
    isDeep ||= depth > MAX_DEPTH;
    if (typeof value === "number") {
      hasNumbers = true;
      return Number.isFinite(value) ? new LosslessNumber(String(value)) : value;
    }
    if (isDeep) return value;
    if (Array.isArray(value)) return value.map((item) => exact(item, depth + 1));
    if (isObject(value)) {
      const names = Object.keys(value);
      isReordered ||= isIndexLike(names[0] ?? "");
      for (const key of names) {
        keys++;
        setField(value, key, exact(value[key], depth + 1));
      }
    }
    return value;
  }

  exact(row, 0);
  if (isDeep || isReordered || keys !== (text.match(KEY_END)?.length ?? 0)) return undefined;
  return !hasNumbers || numbersSurvive(text) ? row : undefined;
}

function numbersSurvive(text: string): boolean {
  return [...text.matchAll(NUMBER)].every(([, digits]) => String(Number(digits)) === digits);
}

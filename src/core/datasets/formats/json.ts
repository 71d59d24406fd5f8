import { badRecord } from "./fault";
import { JsonBlock } from "./json-block";
import { plainRow } from "./json-plain-row";
import { parseJson } from "./json-trees";
import { MAX_DOCUMENT_SIZE, MAX_VALUES, megabytes, millions, SAVE_AS_JSONL } from "./limits";
import { isBlank, type Line } from "./lines";
import type { LineReader } from "./line-reader";
import type { RawRecord } from "./record";
import { recordOf, recordsOf } from "./tree";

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

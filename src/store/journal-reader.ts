import { codeOf, messageOf, UserError } from "../core/errors";
import { isObject, type JsonObject, tryParse, tryParseObject } from "../core/json";
import type { RowRecord, RunHeader } from "../core/runs/run";
import { type Extent, readFirstLine, readIfThere } from "./files";
import { JournalFile, journalLines } from "./journal-file";
import {
  isJournalLine,
  JOURNAL_FORMAT,
  type JournalLine,
  PACKED_FORMAT,
  type RecordLocation,
  type RowLine,
  type SharedLine,
} from "./journal-format";

const RUN_AGAIN = "Run it again: cached replies cost nothing.";

/** Streams the lines that can be read. A torn or damaged line costs only itself. */
export async function* readJournal(path: string, start = 0): AsyncGenerator<[JournalLine, Extent]> {
  for await (const [text, extent] of journalLines(path, start)) {
    const line = tryParse(text);
    if (!isObject(line)) continue;
    if (line.type === "run" && line.format !== JOURNAL_FORMAT) {
      throw new UserError(
        isLater(line.format)
          ? `${path} was written by a newer JudgeLens. Update JudgeLens to open it.`
          : `${path} is damaged (its format number is not valid). ${RUN_AGAIN}`,
      );
    }
    if (isJournalLine(line)) yield [line, extent];
  }
}

/** Undefined if there is no such journal, or its process died before the first line. */
export async function readHeader(path: string): Promise<RunHeader | undefined> {
  try {
    for await (const [line] of readJournal(path)) {
      if (line.type !== "run") return undefined;
      const { type, format, ...header } = line;
      return header;
    }
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
  }
  return undefined;
}

/** For lists, which pass over a journal that is gone, damaged or of a later format. */
export function peekHeader(path: string): RunHeader | undefined {
  const line: unknown = firstLineOf(path);
  if (!isJournalLine(line) || line.type !== "run") return undefined;
  const { type, format, ...header } = line;
  return format === JOURNAL_FORMAT || format === PACKED_FORMAT ? header : undefined;
}

export function isOfLaterFormat(path: string): boolean {
  const { type, format } = firstLineOf(path) ?? {};
  return type === "run" && isLater(format);
}

function isLater(format: unknown): boolean {
  return Number.isInteger(format) && Number(format) > PACKED_FORMAT;
}

function firstLineOf(path: string): JsonObject | undefined {
  return tryParseObject(readIfThere(path, readFirstLine, "Make it readable.") ?? "");
}

export function readRecord({ path, extent }: RecordLocation): RowRecord {
  const journal = new JournalFile(path);
  const read = (at: Extent): unknown => JSON.parse(journal.read(at));
  try {
    const { type, exchanges, ...record } = read(extent) as RowLine;
    return {
      ...record,
      exchanges: exchanges.map(({ shared, messages, ...exchange }) => {
        const { message, schema } = read(shared) as SharedLine;
        return {
          ...exchange,
          request: { messages: message ? [message, ...messages] : [], schema },
        };
      }),
    };
  } catch (error) {
    // A line that was edited moves those after it, and their offsets then point at anything.
    throw new UserError(`${path} is damaged (${messageOf(error)}). ${RUN_AGAIN}`);
  } finally {
    journal.close();
  }
}

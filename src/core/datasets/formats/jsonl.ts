import { type ParseError, parse as findErrors, printParseErrorCode } from "jsonc-parser";
import { isObject, type JsonObject, parseExact } from "../../json";
import { type BadLine, readLines } from "./lines";
import type { DatasetSource } from "../row";
import type { RawRecord } from "./record";

export async function* readJsonl(source: DatasetSource): AsyncGenerator<RawRecord[]> {
  let line = 0;
  for await (const lines of readLines(source.open())) {
    const records: RawRecord[] = [];
    for (const text of lines) {
      line++;
      if (typeof text !== "string") records.push({ line, endLine: line, text: "", ...text });
      else if (text.trim() !== "") records.push(parseLine(text, line));
    }
    yield records;
  }
}

function parseLine(text: string, line: number): RawRecord {
  const place = { line, endLine: line };
  try {
    // `trim` also drops the byte-order marks that joining files leaves inside one.
    const fields = parseExact(text.trim());
    if (isObject(fields)) return { ...place, fields };
    const message = 'A row must be a JSON object, such as {"input": "…", "output": "…"}.';
    return { ...place, text, column: 1, message };
  } catch (error) {
    return { ...place, text, ...explain(text, error) };
  }
}

const HINTS: Record<string, string> = {
  CloseBraceExpected: "a closing } is missing",
  CloseBracketExpected: "a closing ] is missing",
  ColonExpected: "a colon is missing",
  CommaExpected: "a comma is missing",
  EndOfFileExpected: "text follows the end of the row",
  InvalidCharacter: "a tab or control character in text must be escaped",
  InvalidCommentToken: "comments are not allowed",
  InvalidEscapeCharacter: "a backslash in text must be doubled",
  InvalidSymbol: 'text belongs in double quotes, with \\" for a quote inside it',
  PropertyNameExpected: "a field name in double quotes is missing",
  UnexpectedEndOfString: "a closing quote is missing",
  ValueExpected: "a value is missing",
};

const TOO_DEEP: BadLine = { column: 1, message: "This row is nested too deeply. Flatten it." };

function explain(text: string, error: unknown): BadLine {
  if (error instanceof RangeError) return TOO_DEEP;
  const errors: ParseError[] = [];
  try {
    findErrors(text, errors, { disallowComments: true });
  } catch {
    return TOO_DEEP;
  }
  const [first] = errors;
  const hint =
    (first && HINTS[printParseErrorCode(first.error)]) ?? "it cannot be read from here on";
  return {
    column: (first?.offset ?? 0) + 1,
    message: `This line is not valid JSON: ${hint}. Write one complete object on each line.`,
  };
}

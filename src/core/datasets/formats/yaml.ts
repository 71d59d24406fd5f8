import { Composer, type Document, Lexer, LineCounter, Parser } from "yaml";
import {
  MAX_DEPTH,
  MAX_YAML_SIZE,
  MAX_YAML_TOKENS,
  megabytes,
  millions,
  SAVE_AS_JSONL,
  TOO_DEEP,
} from "./limits";
import type { LineReader } from "./line-reader";
import type { Line } from "./lines";
import { noBreakSpaceCure } from "./no-break-space";
import { badRecord, type Fault, type RawRecord, Unreadable } from "./record";
import { recordsOf, type Tree } from "./tree";
import { YamlTrees } from "./yaml-trees";

type ErrorSource = number | [number, ...number[]] | { offset: number };

const TOO_LARGE = `This YAML file is over the limit of ${megabytes(MAX_YAML_SIZE)} or ${millions(MAX_YAML_TOKENS)} tokens. ${SAVE_AS_JSONL}`;

/** Reads YAML, which can only be parsed whole. */
export class YamlReader implements LineReader {
  stopped = false;
  private readonly texts: string[] = [];
  private size = 0;

  read({ text, fault }: Line): RawRecord[] {
    this.size += Buffer.byteLength(text) + 1;
    const isTooLarge = this.texts.push(text) > MAX_YAML_TOKENS || this.size > MAX_YAML_SIZE;
    const refusal = isTooLarge ? { line: 1, column: 1, message: TOO_LARGE } : fault;
    this.stopped = refusal !== undefined;
    return refusal ? [badRecord(refusal)] : [];
  }

  *end(): Generator<RawRecord> {
    const parsed = parseYaml(`${this.texts.splice(0).join("\n")}\n`);
    if (!Array.isArray(parsed)) yield badRecord(parsed);
    else for (const tree of parsed) if (tree.value !== null) yield* recordsOf(tree);
  }
}

function parseYaml(text: string): Tree[] | Fault {
  const lines = new LineCounter();
  const builder = new YamlTrees(text, lines);
  try {
    return Array.from(documentsOf(text, lines, builder), ({ contents }) =>
      builder.ofDocument(contents),
    );
  } catch (error) {
    if (error instanceof Unreadable) return error.fault;
    throw error;
  }
}

/** Feeds the parser token by token, so that a limit stops it before the cost is paid. */
function* documentsOf(
  text: string,
  lines: LineCounter,
  builder: YamlTrees,
): Generator<Document.Parsed> {
  const parser = new Parser(lines.addNewLine);
  // The failsafe schema leaves scalars as text. The library's check for repeated keys is quadratic.
  const composer = new Composer({ schema: "failsafe", uniqueKeys: false });
  let first: { offset: number; message: string } | undefined;

  function invalid(offset: number, message: string): never {
    // The composer catches what is thrown, and reports it again from each level above.
    first ??= { offset, message };
    const cure =
      noBreakSpaceCure(text) ?? "Indent with spaces, not tabs, and quote text that holds : or #.";
    builder.stop(first.offset, `This is not valid YAML: ${first.message}. ${cure}`);
  }

  // The composer has no option to stop at its first error, and collecting a million takes minutes.
  Object.assign(composer, { onError });

  function onError(source: ErrorSource, _code: string, message: string, isWarning?: boolean): void {
    if (isWarning) return;
    if (typeof source === "number") invalid(source, message);
    else invalid(Array.isArray(source) ? source[0] : source.offset, message);
  }

  function* checked(documents: Iterable<Document.Parsed>): Generator<Document.Parsed> {
    for (const document of documents) {
      const [error] = document.errors;
      if (error) invalid(error.pos[0], error.message);
      yield document;
    }
  }

  lines.addNewLine(0);
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    if (++count > MAX_YAML_TOKENS) builder.stop(0, TOO_LARGE);
    if (parser.stack.length > 2 * MAX_DEPTH) builder.stop(parser.offset, TOO_DEEP);
    for (const token of parser.next(lexeme)) {
      if (token.type === "error") {
        yield* checked(composer.end());
        invalid(token.offset, token.message);
      }
      yield* checked(composer.next(token));
    }
  }
  for (const token of parser.end()) yield* checked(composer.next(token));
  yield* checked(composer.end());
}

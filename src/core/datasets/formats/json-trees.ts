import { printParseErrorCode, visit } from "jsonc-parser";
import { LosslessNumber } from "lossless-json";
import { MAX_DEPTH, MAX_VALUES, millions, SAVE_AS_JSONL, TOO_DEEP } from "./limits";
import { type Fault, Unreadable } from "./record";
import { addChild, type Tree } from "./tree";

const TOO_MANY = `This JSON holds over ${millions(MAX_VALUES)} values. ${SAVE_AS_JSONL}`;

const PYTHON_WORDS = ["NaN", "Infinity", "-Infinity"];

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
  PropertyNameExpected: "a field name in double quotes is missing, or a comma is left over",
  UnexpectedEndOfString: "a closing quote is missing",
  ValueExpected: "a value is missing",
};

interface Open {
  tree: Tree;
  key?: string;
  keyColumn?: number;
}

/** Parses JSON values that follow each other, or finds the first fault in them. */
export function parseJson(text: string, firstLine: number): Tree[] | Fault {
  // Read as the items of a list, the values need no comma between them.
  const wrapped = `[${text}\n]`;
  const lastOffset = wrapped.length - 1;
  const open: Open[] = [];
  const trees: Tree[] = [];
  let values = 0;
  let afterWord = false;

  function columnOf(line: number, character: number): number {
    return line === 0 ? Math.max(1, character) : character + 1;
  }

  function stop(message: string, line: number, character: number): never {
    throw new Unreadable({ line: firstLine + line, column: columnOf(line, character), message });
  }

  function start(value: unknown, line: number, character: number): Tree {
    if (++values > MAX_VALUES) stop(TOO_MANY, line, character);
    afterWord = false;
    return { value, line: firstLine + line, endLine: firstLine + line };
  }

  function add(tree: Tree): void {
    const parent = open.at(-1);
    if (parent) addChild(parent.tree, tree, parent.key, parent.keyColumn);
    else trees.push(tree);
  }

  function begin(value: unknown, line: number, character: number): void {
    if (open.length >= MAX_DEPTH) stop(TOO_DEEP, line, character);
    open.push({ tree: start(value, line, character) });
  }

  function fail(code: string, offset: number, line: number, character: number): never {
    const hint = HINTS[code] ?? "it cannot be read from here on";
    const message = `This is not valid JSON: ${hint}.`;
    if (offset < lastOffset) stop(message, line, character);
    const end = text.length - text.lastIndexOf("\n");
    throw new Unreadable({ line: firstLine + lineBreaksIn(text), column: end, message });
  }

  function end(offset: number, _length: number, line: number, character: number): void {
    const tree = open.pop()?.tree;
    if (!tree)
      return offset < lastOffset ? fail("EndOfFileExpected", offset, line, character) : undefined;
    if (offset >= lastOffset) fail("CloseBracketExpected", offset, line, character);
    tree.endLine = firstLine + line;
    if (tree.line === tree.endLine && open.length > 0) tree.children = undefined;
    add(tree);
  }

  try {
    visit(
      wrapped,
      {
        onObjectBegin: (_offset, _length, line, character) => begin({}, line, character),
        onArrayBegin(offset, _length, line, character) {
          if (offset > 0) begin([], line, character);
        },
        onObjectEnd: end,
        onArrayEnd: end,
        onObjectProperty(key, _offset, _length, line, character) {
          const parent = open.at(-1);
          if (parent) Object.assign(parent, { key, keyColumn: columnOf(line, character) });
          afterWord = false;
        },
        onLiteralValue(value: unknown, offset, length, line, character) {
          if (open.length === 0 && trees.length > 0)
            fail("EndOfFileExpected", offset, line, character);
          const isNumber = typeof value === "number";
          const exact = isNumber
            ? new LosslessNumber(wrapped.slice(offset, offset + length))
            : value;
          add(start(exact, line, character));
        },
        onError(error, offset, length, line, character) {
          const code = printParseErrorCode(error);
          const parent = open.at(-1);
          if (parent && wrapped.startsWith("-Infinity", offset)) return;
          const word = parent && pythonWordAt(wrapped, offset, length, parent.tree);
          if (word) {
            // The parser skips each word and sign, then misses a value.
            add(start(word === "NaN" ? null : word, line, character));
            afterWord = true;
          } else if (code === "ValueExpected" && afterWord) afterWord = false;
          else if (parent) {
            const unclosed = offset >= lastOffset && code === "CommaExpected";
            fail(unclosed ? "CloseBraceExpected" : code, offset, line, character);
          } else {
            const startsRow = code === "CommaExpected" && wrapped[offset] === "{";
            const endsOnComma = code === "ValueExpected" && offset === lastOffset;
            if (startsRow || endsOnComma) return;
            fail(trees.length > 0 ? "EndOfFileExpected" : code, offset, line, character);
          }
        },
      },
      // Editing a long list by hand leaves commas over. A line of JSONL is held to the standard.
      { disallowComments: true, allowTrailingComma: text.includes("\n") },
    );
    return trees;
  } catch (error) {
    if (error instanceof Unreadable) return error.fault;
    throw error;
  }
}

/** What Python writes for a number that JSON lacks, if the token is that and a value is due. */
function pythonWordAt(
  text: string,
  offset: number,
  length: number,
  parent: Tree,
): string | undefined {
  let start = text[offset - 1] === "-" ? offset - 1 : offset;
  const word = text.slice(start, offset + length);
  if (!PYTHON_WORDS.includes(word)) return undefined;
  while (/\s/.test(text.charAt(start - 1))) start--;
  const leads = Array.isArray(parent.value) ? ["[", ","] : [":"];
  return leads.includes(text.charAt(start - 1)) ? word : undefined;
}

function lineBreaksIn(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

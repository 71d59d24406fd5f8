import { isObject, noteOrder, parseExact } from "../../../json";

const MAX_DEPTH = 64;
const OPENS_STRUCTURE = /^\s*(?:[[{]|array\(\[)/;
const SPACE = /\s*/y;
const WRAPPER = /(?:array|np\.\w+)\(/y;
const WRAPPER_END = /\s*(?:,\s*dtype=[^)]{1,40})?\)/y;
const NUMBER = /-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?(?=[\s,:\])}])/y;
const CONSTANT = /None|True|False/y;
const STRING_START = /u?['"]/y;
const ESCAPE = /\\(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|[nrt\\'"])/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** The list or object that a text spells, as JSON or Python wrote it; any other value as it is. */
export function structured(value: unknown): unknown {
  if (typeof value !== "string" || !OPENS_STRUCTURE.test(value)) return value;
  try {
    return inWrittenOrder(parseExact(value), value);
  } catch {
    try {
      return new PythonLiteral(value).whole();
    } catch {
      return value;
    }
  }
}

/** JavaScript moves keys such as "5" to the front, unless they are read with a prefix. */
function inWrittenOrder(value: unknown, json: string): unknown {
  if (!/"\d+"\s*:/.test(json)) return value;
  const prefixed = json.replace(/"([^"\\]*(?:\\.[^"\\]*)*")/g, '"_$1');
  const asMap = (_key: string, item: unknown): unknown =>
    isObject(item)
      ? new Map(Object.entries(item).map(([key, child]) => [key.slice(1), child]))
      : item;
  noteOrder(value, JSON.parse(prefixed, asMap));
  return value;
}

/** Reads what `repr` writes. Commas are optional, because numpy leaves them out. */
class PythonLiteral {
  private at = 0;

  constructor(private readonly text: string) {}

  whole(): unknown {
    const value = this.value(0);
    this.match(SPACE);
    if (this.at < this.text.length) throw new SyntaxError("Text follows the literal.");
    return value;
  }

  private value(depth: number): unknown {
    if (depth > MAX_DEPTH) throw new SyntaxError("The literal is nested too deeply.");
    if (this.skip("[")) return this.items("]", () => this.value(depth + 1));
    if (this.skip("(")) return this.items(")", () => this.value(depth + 1));
    if (this.skip("{")) {
      const members = this.items("}", () => this.member(depth + 1));
      const map = Object.fromEntries(members);
      noteOrder(map, new Map(members));
      return map;
    }
    const quote = this.match(STRING_START);
    if (quote) return this.string(quote.slice(-1));
    const number = this.match(NUMBER);
    if (number) return parseExact(number);
    const constant = this.match(CONSTANT);
    if (constant) return constant === "None" ? null : constant === "True";
    if (this.match(WRAPPER)) {
      const wrapped = this.value(depth + 1);
      if (this.match(WRAPPER_END)) return wrapped;
    }
    throw new SyntaxError("This is not a literal.");
  }

  private items<Item>(close: string, read: () => Item): Item[] {
    const items: Item[] = [];
    while (!this.skip(close)) {
      items.push(read());
      this.skip(",");
    }
    return items;
  }

  private member(depth: number): [string, unknown] {
    const key = this.value(depth);
    if (!this.skip(":")) throw new SyntaxError("A colon is missing.");
    return [String(key), this.value(depth)];
  }

  private string(quote: string): string {
    const start = this.at;
    while (this.text[this.at] !== quote) {
      if (this.at >= this.text.length) throw new SyntaxError("A string is not closed.");
      this.at += this.text[this.at] === "\\" ? 2 : 1;
    }
    const body = this.text.slice(start, this.at++);
    // 'it''s' is not two items.
    if (!/[\s,:\])}]/.test(this.text[this.at] ?? "")) throw new SyntaxError("A comma is missing.");
    return body.replace(ESCAPE, (_, code: string) =>
      code.length > 1 ? String.fromCodePoint(parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
    );
  }

  private skip(mark: string): boolean {
    this.match(SPACE);
    if (this.text[this.at] !== mark) return false;
    this.at++;
    return true;
  }

  private match(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text)?.[0];
    this.at += found?.length ?? 0;
    return found;
  }
}

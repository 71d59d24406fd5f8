import { Mistake, type Place } from "../../prompt-text";
import { SPACE, strip } from "./strings";
import type { Position } from "./syntax";

export interface Token {
  kind: "text" | "name" | "string" | "integer" | "float" | "symbol" | "end";
  text: string;
  at: Position;
}

const OPENING = /\{([{%#])([-+]?)/g;
const RAW = new RegExp(`${SPACE}*raw${SPACE}*(?:-%\\}${SPACE}*|%\\})`, "y");
const END_OF_RAW = new RegExp(
  `\\{%([-+]?)${SPACE}*endraw${SPACE}*(?:-%\\}${SPACE}*|\\+?%\\})`,
  "g",
);
const END_OF_COMMENT = new RegExp(`-#\\}${SPACE}*|#\\}`, "g");
const END_OF_PRINT = new RegExp(`-\\}\\}${SPACE}*|\\}\\}`, "y");
const END_OF_TAG = new RegExp(`-%\\}${SPACE}*|\\+?%\\}`, "y");
const SPACES = new RegExp(`${SPACE}+`, "y");
const DIGITS = String.raw`\d+(?:_\d+)*`;
const PATTERNS: [Token["kind"], RegExp][] = [
  ["float", new RegExp(`(?<!\\.)${DIGITS}(?:(?:\\.${DIGITS})?e[-+]?${DIGITS}|\\.${DIGITS})`, "iy")],
  ["integer", /0b(?:_?[01])+|0o(?:_?[0-7])+|0x(?:_?[\da-f])+|[1-9](?:_?\d)*|0(?:_?0)*/iy],
  ["name", /[\p{XID_Start}_]\p{XID_Continue}*/uy],
  ["string", /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"/sy],
  ["symbol", /\/\/|\*\*|[=!<>]=|[-+/*%~[\](){}<>=.:|,]/y],
];

const CURE =
  "Close each {{ with }}, and each {% if %} or {% for %} with its {% end… %}. Put braces that are only text between {% raw %} and {% endraw %}.";

export function invalid({ line, column }: Place, reason: string, cure = CURE): Mistake {
  return new Mistake({ line, column }, `This is not valid Jinja: ${reason}. ${cure}`);
}

/** Splits a file into text and the parts of its tags, and takes off the space that `-` asks for. */
export function tokenize(file: string, source: string): Token[] {
  return new Lexer(file, source.replace(/\n$/, "")).run();
}

class Lexer {
  private readonly tokens: Token[] = [];
  private offset = 0;
  private line = 1;
  private lineStart = 0;

  constructor(
    private readonly file: string,
    private readonly source: string,
  ) {}

  run(): Token[] {
    for (let open = this.find(OPENING); open; open = this.find(OPENING)) {
      const [whole, type, sign] = open;
      this.textUntil(open.index, sign);
      const at = this.here();
      this.moveTo(open.index + whole.length);
      if (type === "#") this.skip(this.closing(END_OF_COMMENT, at, "{# has no #}"));
      else if (type === "%" && this.take(RAW)) {
        const end = this.closing(END_OF_RAW, at, "{% raw %} has no {% endraw %}");
        this.textUntil(end.index, end[1]);
        this.skip(end);
      } else this.tag(type === "{", at);
    }
    this.textUntil(this.source.length);
    return [...this.tokens, { kind: "end", text: "", at: this.here() }];
  }

  private tag(prints: boolean, start: Position): void {
    const [opening, closing] = prints ? ["{{", "}}"] : ["{%", "%}"];
    this.tokens.push({ kind: "symbol", text: opening, at: start });
    for (let brackets = 0; ;) {
      this.take(SPACES);
      const at = this.here();
      if (brackets <= 0 && this.take(prints ? END_OF_PRINT : END_OF_TAG)) {
        this.tokens.push({ kind: "symbol", text: closing, at });
        return;
      }
      if (this.offset === this.source.length) throw invalid(start, `${opening} has no ${closing}`);
      const [kind, pattern] = PATTERNS.find(([, each]) => this.find(each)) ?? [];
      if (!kind || !pattern) {
        throw invalid(at, `${JSON.stringify(this.source[this.offset])} cannot stand in a tag`);
      }
      const text = this.take(pattern);
      if (kind === "symbol")
        brackets += Number("([{".includes(text)) - Number(")]}".includes(text));
      this.tokens.push({ kind, text: kind === "string" ? unquote(text, at) : text, at });
    }
  }

  private textUntil(end: number, sign?: string): void {
    const written = this.source.slice(this.offset, end);
    const text = sign === "-" ? strip(written, undefined, "end") : written;
    if (text !== "") this.tokens.push({ kind: "text", text, at: this.here() });
    this.moveTo(end);
  }

  private closing(pattern: RegExp, opened: Position, lack: string): RegExpExecArray {
    const match = this.find(pattern);
    if (!match) throw invalid(opened, lack);
    return match;
  }

  private find(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.offset;
    return pattern.exec(this.source);
  }

  private take(pattern: RegExp): string {
    const match = this.find(pattern);
    if (match) this.skip(match);
    return match?.[0] ?? "";
  }

  private skip(match: RegExpExecArray): void {
    this.moveTo(match.index + match[0].length);
  }

  private moveTo(end: number): void {
    while (this.offset < end) {
      if (this.source[this.offset++] !== "\n") continue;
      this.line++;
      this.lineStart = this.offset;
    }
  }

  private here(): Position {
    return { file: this.file, line: this.line, column: this.offset - this.lineStart + 1 };
  }
}

const ESCAPE =
  /\\(?:([0-7]{1,3})|(x[\da-fA-F]{2}|u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/gs;
const ESCAPED: Record<string, string> = {
  ...{ "\n": "", "\\": "\\", "'": "'", '"': '"' },
  ...{ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" },
};

function unquote(literal: string, at: Position): string {
  return literal.slice(1, -1).replace(ESCAPE, (whole, octal?: string, hex?: string, other = "") => {
    if (octal) return String.fromCodePoint(parseInt(octal, 8));
    if (hex) return String.fromCodePoint(parseInt(hex.slice(1), 16));
    if (/[xuUN\x80-\uffff]/.test(String(other))) {
      const cure = "Write the character itself, or \\\\ for a backslash.";
      throw invalid(at, `the escape ${whole} cannot be read`, cure);
    }
    return ESCAPED[String(other)] ?? whole;
  });
}

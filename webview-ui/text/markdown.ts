import MarkdownIt from "markdown-it";
import type Token from "markdown-it/lib/token.mjs";
import type { Branch, Leaf, Tag, TextNode } from "./tree";

// Links, images, HTML and entities are not parsed, so they show as they were written.
const parser = new MarkdownIt("zero").enable([
  ...["blockquote", "code", "fence", "heading", "hr", "list", "table"],
  ...["backticks", "emphasis", "escape", "newline", "strikethrough"],
]);
parser.disable("text_join");

const CONTAINERS: Tag[] = [
  "blockquote",
  "em",
  "li",
  "ol",
  "p",
  "s",
  "strong",
  "table",
  "tbody",
  "td",
  "th",
  "thead",
  "tr",
  "ul",
];

/** A short text can ask for a vast table, or for emphasis nested thousands deep. */
const MOST_TOKENS = 20_000;
const DEEPEST = 40;

const PLAIN = /^(paragraph_|inline|text|softbreak|hardbreak)/;
const WORD = /[\p{L}\p{N}]/u;

/** Finds each piece's place in the source, which markdown-it does not give within a line. */
class Reader {
  /** The parser left out words, as it does with a table's surplus cells. */
  hasLostWords = false;
  private position = 0;

  constructor(private readonly source: string) {}

  take(text: string): Leaf {
    const at = this.source.indexOf(text, this.position);
    if (at < 0) return { text };
    this.skipTo(at);
    this.position += text.length;
    return { text, at };
  }

  /** Line by line, as a list or a quote indents its code. */
  takeLines(text: string): Leaf[] {
    return text
      .replace(/\n$/, "")
      .split(/(\n[ \t]*|^[ \t]+)/)
      .map((part, index) => (index % 2 === 0 ? this.take(part) : { text: part }));
  }

  skipTo(end: number): void {
    this.hasLostWords ||= WORD.test(this.source.slice(this.position, end));
    this.position = end;
  }

  isAfterWord(): boolean {
    return WORD.test(this.source.charAt(this.position - 1));
  }
}

function leavesOf({ type, content, info, markup }: Token, reader: Reader): TextNode[] {
  switch (type) {
    case "softbreak":
    case "hardbreak":
      return [{ text: "\n" }];
    case "hr":
      return [{ tag: "hr", children: [] }];
    case "code_inline":
      return [{ tag: "code", children: [reader.take(content)] }];
    case "fence":
    case "code_block": {
      reader.take(markup);
      const language = reader.take(info.trim());
      const caption: TextNode[] =
        language.text === "" ? [] : [{ tag: "span", class: "speaker", children: [language] }];
      return [
        { tag: "div", class: "code block", children: [...caption, ...reader.takeLines(content)] },
      ];
    }
    default:
      return [reader.take(content)];
  }
}

function branchOf({ type, tag, info }: Token, reader: Reader): Branch {
  // A row's headings must not join those of the page.
  if (type === "heading_open") return { tag: "p", class: "heading", children: [] };
  if (tag === "li" && info !== "") {
    return { tag, value: Number(reader.take(info).text), children: [] };
  }
  return { tag: CONTAINERS.find((known) => known === tag) ?? "span", children: [] };
}

/** In `2*3*4` and `__init__`, the signs are part of what is said. */
function isLiteral({ tag, markup }: Token, reader: Reader): boolean {
  if (tag === "em") return markup === "_" || reader.isAfterWord();
  return tag === "strong" && markup === "__";
}

/** Undefined for a text with no Markdown in it, and for one that would lose words. */
export function markdownTree(source: string): TextNode[] | undefined {
  const tokens = parser.parse(source, {}).flatMap((token) => token.children ?? token);
  if (tokens.length > MOST_TOKENS) return undefined;
  const reader = new Reader(source);
  const root: Branch = { tag: "div", class: "markdown", children: [] };
  const parents: Branch[] = [];
  let current = root;
  let isFormatted = false;
  for (const token of tokens) {
    if (token.nesting > 0) {
      if (parents.push(current) > DEEPEST) return undefined;
      if (isLiteral(token, reader)) {
        current.children.push(reader.take(token.markup));
        continue;
      }
      const branch = branchOf(token, reader);
      current.children.push(branch);
      current = branch;
    } else if (token.nesting < 0) {
      const parent = parents.pop() ?? root;
      if (parent === current) current.children.push(reader.take(token.markup));
      current = parent;
      continue;
    } else {
      current.children.push(...leavesOf(token, reader));
    }
    isFormatted ||= !PLAIN.test(token.type);
  }
  reader.skipTo(source.length);
  return isFormatted && !reader.hasLostWords ? [root] : undefined;
}

import { jsonTree } from "./json";
import { markdownTree } from "./markdown";
import type { TextNode } from "./tree";

/** A longer text is shown as it was written. */
const MOST_FORMATTED = 50_000;

const CHUNK = 10_000;

const CODE_LINE =
  /[{};]$|^(?:def|class|import|from|return|const|let|function|SELECT|FROM|WHERE) |^[\w.]+(?: = |\()|^(?:\t| {2})\s*[^\s\d*+|>-]/;

/** Code without a fence, whose comments and operators Markdown would misread. */
function isCode(source: string): boolean {
  if (/```|~~~/.test(source)) return false;
  const lines = source.split(/\r?\n/).filter((line) => line.trim() !== "");
  return lines.length > 1 && lines.filter((line) => CODE_LINE.test(line)).length > lines.length / 2;
}

export interface Formatted {
  tree: TextNode[];
  /** It shows other characters than the source has, so the source is worth offering. */
  differs: boolean;
}

/** JSON, code or Markdown laid out for reading; any other text as it is. */
export function formatText(source: string): Formatted {
  if (source.length > MOST_FORMATTED) return { tree: rawTree(source), differs: false };
  const json = jsonTree(source);
  if (json) return { tree: json, differs: true };
  if (isCode(source)) {
    return { tree: [{ tag: "div", class: "code", children: rawTree(source) }], differs: false };
  }
  const markdown = markdownTree(source);
  return { tree: markdown ?? rawTree(source), differs: markdown !== undefined };
}

/** A huge text comes in chunks, of which the browser lays out only those in view. */
export function rawTree(source: string): TextNode[] {
  if (source.length <= MOST_FORMATTED) return [{ text: source, at: 0 }];
  const chunks: TextNode[] = [];
  for (let at = 0; at < source.length;) {
    const text = firstChunk(source.slice(at, at + CHUNK));
    chunks.push({ tag: "div", class: "chunk", children: [{ text, at }] });
    at += text.length;
  }
  return chunks;
}

/** Up to the last line break, or else the last space, and never half of a character. */
function firstChunk(text: string): string {
  if (text.length < CHUNK) return text;
  const end = text.lastIndexOf("\n") + 1 || text.lastIndexOf(" ") + 1;
  return end > 0 ? text.slice(0, end) : text.replace(/[\ud800-\udbff]$/, "");
}

import { Buffer } from "node:buffer";
import { formatCount } from "../runs/wording";
import { excerpt } from "../text";
import type { Block } from "./document";
import { inertInLog, onOneLine } from "./log-text";

const FEWER_ROWS = [20, 10, 5, 1];
const SHORTENED = "This report was shortened to fit. `--report FILE` writes all of it.";

/** To fit `mostBytes`, tables and lists lose their last rows, and then whole blocks go. */
export function toMarkdown(blocks: Block[], mostBytes = Infinity): string {
  const fits = (parts: string[]): boolean => Buffer.byteLength(textOf(parts)) <= mostBytes;
  let parts = blocks.map((block) => render(block, Infinity));
  if (fits(parts)) return textOf(parts);

  for (const mostRows of FEWER_ROWS) {
    parts = blocks.map((block) => render(block, mostRows));
    if (fits([...parts, SHORTENED])) return textOf([...parts, SHORTENED]);
  }
  const endsInHeading = (): boolean => blocks[parts.length - 1]?.kind === "heading";
  while (parts.length > 0 && (endsInHeading() || !fits([...parts, SHORTENED]))) parts.pop();
  return textOf([...parts, SHORTENED]);
}

function textOf(parts: string[]): string {
  return `${parts.join("\n\n")}\n`;
}

function render(block: Block, mostRows: number): string {
  switch (block.kind) {
    case "heading":
      // One level down, as a comment or a summary is a part of a page.
      return `${"#".repeat(block.level + 1)} ${markdownText(block.text)}`;
    case "paragraph":
      return block.strong ? `**${markdownText(block.text)}**` : markdownText(block.text);
    case "list": {
      const lines = block.items.slice(0, mostRows).map((item) => `- ${markdownText(item)}`);
      return lines.join("\n") + leftOut(block.items.length - lines.length);
    }
    case "table": {
      const { columns, rows, more } = block;
      const lines = rows.slice(0, mostRows).map(tableLine);
      const head = [tableLine(columns), `|${" --- |".repeat(columns.length)}`];
      return [...head, ...lines].join("\n") + leftOut(more + rows.length - lines.length);
    }
    case "commands":
      return codeBlock(block.lines);
  }
}

function tableLine(cells: string[]): string {
  return `| ${cells.map(markdownText).join(" | ")} |`;
}

function leftOut(count: number): string {
  return count > 0 ? `\n\nAnd ${formatCount(count)} more.` : "";
}

const LONGEST_TEXT = 1000;
/**
 * What GitHub or GitLab may turn into a link, an emoji or a formula. They look for these after
 * rendering, so a backslash does not stop them; only a code span does.
 */
const LIVE_WORD = new RegExp(
  [
    String.raw`[@#$]|[!~%&^]\S*[\p{L}\p{N}]`, // mentions, references and formulas
    String.raw`//|:\S|\.[\p{L}\p{S}_-]|\.\d+\p{L}|\d\.\d+\.\d|www\.`, // addresses and emoji
    String.raw`\p{L}-\d|[\da-f]{7}`, // GH-12, a tracker's keys, and commits
  ].join("|"),
  "iu",
);
const INLINE_MARKUP = /[\\`*_[\]<>&~]/g;
const BLOCK_MARKUP = /^(?:[-+=](?=[-=]*(?: |$))|-(?=-)|\d+[.)](?= |$))/;

/** Markdown that shows the text on one line, and does nothing else, in any place. */
function markdownText(text: string): string {
  const line = inertInLog(excerpt(onOneLine(text), LONGEST_TEXT));
  return (
    line
      .replace(/[^ |]+/g, (word) =>
        LIVE_WORD.test(word) ? codeSpan(word) : word.replace(INLINE_MARKUP, "\\$&"),
      )
      // Renderers disagree on a backslash before a bar.
      .replaceAll("|", "&#124;")
      .replace(BLOCK_MARKUP, (start) => `${start.slice(0, -1)}\\${start.slice(-1)}`)
  );
}

function codeBlock(lines: string[]): string {
  const text = inertInLog(lines.map(onOneLine).join("\n"));
  const fence = fenceFor(text, 3);
  return `${fence}sh\n${text}\n${fence}`;
}

/** The punctuation that follows the word stays outside. */
function codeSpan(text: string): string {
  const word = text.replace(/(?<=[\p{L}\p{N}])[,.;?]$/u, "");
  const fence = fenceFor(word, 1);
  const padding = word.includes("`") ? " " : "";
  return fence + padding + word + padding + fence + text.slice(word.length);
}

function fenceFor(text: string, shortest: number): string {
  const runs = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((length, run) => Math.max(length, run.length + 1), shortest));
}

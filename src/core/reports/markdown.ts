import { Buffer } from "node:buffer";
import { formatCount } from "../runs/wording";
import type { Block } from "./document";
import { codeBlock, markdownText } from "./markdown-text";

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

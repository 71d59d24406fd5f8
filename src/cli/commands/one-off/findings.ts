// What was found in a row, as lines for the terminal.

import type { FindingLine, FindingSection } from "../../../core/judging/findings";
import { plain, styled } from "../../output/terminal";

export function marked(pass: boolean, text: string): string {
  return `${pass ? styled("green", "✓") : styled("red", "✗")} ${text}`;
}

export function section(title: string, lines: string[]): string[] {
  return lines.length === 0 ? [] : [styled("bold", title), ...lines];
}

export function because(reason: string | undefined): string[] {
  return reason ? [styled("dim", `  ${plain(reason)}`)] : [];
}

export function warned(text: string): string {
  return styled("yellow", `⚠ ${plain(text)}`);
}

export function findingLines({ title, lines }: FindingSection): string[] {
  const shown = lines.flatMap((line) => [styledLine(line), ...because(line.reason)]);
  return title === undefined ? shown : section(title, shown);
}

function styledLine({ text, mark }: FindingLine): string {
  if (mark === "warning") return warned(text);
  if (mark === "aside") return styled("dim", plain(text));
  return mark ? marked(mark === "pass", plain(text)) : plain(text);
}

import type * as vscode from "vscode";
import type { LineSpan } from "../datasets/line-spans";
import { editorsOf } from "../documents";

/** Up to this many lines, a file is marked from top to bottom. */
const SMALL_FILE_LINES = 500;
const BLOCK_LINES = 150;

/** The lines worth marking. They move in whole blocks, so seldom while scrolling. */
export function markedLines(document: vscode.TextDocument): LineSpan[] {
  if (document.lineCount <= SMALL_FILE_LINES) return [[1, document.lineCount]];
  const visible = editorsOf(document.uri).flatMap((editor) => editor.visibleRanges);
  if (visible.length === 0) return [[1, 2 * BLOCK_LINES]];
  return visible.map(({ start, end }) => [
    (Math.floor(start.line / BLOCK_LINES) - 1) * BLOCK_LINES + 1,
    (Math.floor(end.line / BLOCK_LINES) + 2) * BLOCK_LINES,
  ]);
}

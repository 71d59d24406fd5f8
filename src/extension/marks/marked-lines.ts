import type * as vscode from "vscode";
import type { Dataset } from "../datasets/dataset";
import type { FollowedRow } from "../datasets/follow-rows";
import type { LineSpan } from "../datasets/line-spans";
import { editorsOf } from "../documents";

/** Up to this many lines, a file is marked from top to bottom. */
const SMALL_FILE_LINES = 500;
const BLOCK_LINES = 150;
/** A minified file has all its rows on one line, where only the first few can be read. */
export const MOST_ROWS_ON_A_LINE = 3;

/** The rows worth marking, by the line on which they start. */
export function markedRows(
  dataset: Dataset,
  document: vscode.TextDocument,
): Map<number, FollowedRow[]> {
  const byLine = new Map<number, FollowedRow[]>();
  for (const row of dataset.index.within(markedLines(document))) {
    const rows = byLine.get(row.line);
    if (rows) rows.push(row);
    else byLine.set(row.line, [row]);
  }
  return byLine;
}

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

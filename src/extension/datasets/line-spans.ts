import type { RowPlace } from "../../core/datasets/row";

/** Lines count from 1, and both ends are included. */
export type LineSpan = [first: number, last: number];

export function touches(row: RowPlace, spans: LineSpan[]): boolean {
  return spans.some(([first, last]) => row.endLine >= first && row.line <= last);
}

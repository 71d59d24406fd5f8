import { resultJson, type RowJson } from "../../core/export/result-json";
import type { RunView } from "../run/run-view";

export interface Page {
  offset: number;
  limit: number;
}

export interface RowPage {
  rows: RowJson[];
  /** The offset to ask for next. Null when no more rows will come. */
  next: number | null;
}

/** A growing run gives rows only up to the first that has no result, so that pages never shift. */
export async function pageOfRows(
  view: RunView,
  { offset, limit }: Page,
  growing = view.isRunning,
): Promise<RowPage> {
  const summaries = view.rows().sort((first, second) => first.index - second.index);
  const settled = growing
    ? summaries.filter(({ index }, position) => index === position)
    : summaries;
  const rows: RowJson[] = [];
  for (const { id } of settled.slice(offset, offset + limit)) {
    const record = (await view.detail(id))?.records[0];
    if (record) rows.push(resultJson(record, view.header.settings));
  }
  const next = offset + rows.length;
  return { rows, next: next < (growing ? view.header.rows : summaries.length) ? next : null };
}

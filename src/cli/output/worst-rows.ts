import type { RunView } from "../../app";
import { describeFlakiness } from "../../core/runs/repeats";
import type { RowSummary } from "../../core/runs/view";
import { formatCount } from "../../core/runs/wording";
import { excerpt } from "../../core/text";
import { describeRowResult, reasonOf } from "../../core/view-models/row";
import { listed, ROWS_SHOWN } from "./listing";
import { plain, styled } from "./terminal";

export async function failedRows(view: RunView): Promise<string[]> {
  const rows = await view.list({ sort: "worst", filter: "failed", search: "" });
  const described = rows.slice(0, ROWS_SHOWN).map((row) => describeRow(view, row));
  return listed("Failed rows", (await Promise.all(described)).flat(), rows.length - ROWS_SHOWN);
}

export async function errorRows(view: RunView): Promise<string[]> {
  const rows = await view.list({ sort: "line", filter: "errors", search: "" });
  return byMessage("Errors", styled("red", "!"), rows);
}

export async function notApplicableRows(view: RunView): Promise<string[]> {
  const all = await view.list({ sort: "line", filter: "all", search: "" });
  const rows = all.filter(({ status }) => status === "not-applicable");
  return byMessage("Not applicable", "-", rows);
}

/** One line for each distinct message. */
function byMessage(title: string, mark: string, rows: RowSummary[]): string[] {
  const groups = new Map<string, { line: number; others: number }>();
  for (const { line, message = "" } of rows) {
    const group = groups.get(message);
    if (group) group.others++;
    else groups.set(message, { line, others: 0 });
  }
  const lines = [...groups].slice(0, ROWS_SHOWN).map(([message, { line, others }]) => {
    const where = others > 0 ? `line ${line} and ${formatCount(others)} more` : `line ${line}`;
    return `${mark} ${where}  ${plain(message)}`;
  });
  return listed(title, lines, groups.size - ROWS_SHOWN);
}

async function describeRow(view: RunView, row: RowSummary): Promise<string[]> {
  const record = (await view.detail(row.id))?.records[0];
  if (record?.outcome.status !== "scored") return [];

  const result = describeRowResult(row, view.header.settings.scale);

  const flaky = row.flaky ? ` (flaky: ${describeFlakiness(row.flaky)})` : "";
  return [
    `${styled("red", `✗ ${plain(result)}`)}  line ${row.line}${flaky}  ${plain(excerpt(row.preview, 70))}`,
    styled("dim", `    ${plain(excerpt(reasonOf(record), 160))}`),
  ];
}

import type { RunView } from "../../app";
import { describeFlakiness } from "../../core/runs/repeats";
import type { RowSummary } from "../../core/runs/view";
import { formatCount } from "../../core/runs/wording";
import { describeRowResult } from "../../core/view-models/row";
import { excerptRow, SHORT } from "../../core/view-models/row-excerpt";
import { listed, ROWS_SHOWN, rowTexts } from "./listing";
import { plain, styled } from "./terminal";

export async function failedRows(view: RunView): Promise<string[]> {
  const rows = await view.list({ sort: "worst", filter: "failed", search: "" });
  const described = rows.slice(0, ROWS_SHOWN).map((row) => describeRow(view, row));
  const lines = (await Promise.all(described)).flat();
  const whole = `judgelens runs show ${view.header.runId} --failures`;
  return listed("Failed rows", lines, rows.length - ROWS_SHOWN, whole);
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

/** A row that failed or is in error, with its input, its answer and the reason. */
export async function describeRow(
  view: RunView,
  row: RowSummary,
  lengths = SHORT,
): Promise<string[]> {
  const record = (await view.detail(row.id))?.records[0];
  if (!record) return [];
  const { settings } = view.header;
  const { input, output, reason } = excerptRow(record, settings, lengths);
  const result = row.status === "error" ? "! Error" : `✗ ${describeRowResult(row, settings.scale)}`;
  const flaky = row.flaky ? ` (flaky: ${describeFlakiness(row.flaky)})` : "";
  return [
    `${styled("red", plain(result))}  line ${row.line}${flaky}  ${plain(input)}`.trimEnd(),
    ...rowTexts({ answer: output, reason }),
  ];
}

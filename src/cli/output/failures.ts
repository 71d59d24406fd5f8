import type { RunView } from "../../app";
import { describeEarlyEnd } from "../../core/reports/run-trouble";
import { isFailure, sortRows } from "../../core/runs/query";
import { formatCount, plural } from "../../core/runs/wording";
import { LONG } from "../../core/view-models/row-excerpt";
import { runModel } from "../../core/view-models/run";
import { offlineLines, runTitle } from "./listing";
import { coverage } from "./run-summary";
import { plain, print, styled } from "./terminal";
import { describeRow } from "./worst-rows";

/** Every row of each run that failed or is in error, the worst first. */
export async function printFailures(views: RunView[]): Promise<void> {
  for (const [index, view] of views.entries()) {
    const rows = sortRows(view.rows().filter(isFailure), "worst");
    if (index > 0) print("");
    print(heading(view, rows.filter(({ pass }) => pass === false).length).join("\n"));
    for (const row of rows) print(["", ...(await describeRow(view, row, LONG))].join("\n"));
  }
}

function heading(view: RunView, failed: number): string[] {
  const overview = view.overview();
  const { header, summary } = overview;
  const { variant } = header.subject ?? {};
  const earlyEnd = describeEarlyEnd(overview);
  const count = `${formatCount(failed)} of ${plural(summary.scored, "scored row")} failed`;
  return [
    runTitle(header) + (variant === undefined ? "" : ` · ${plain(variant)}`),
    ...offlineLines(header.settings),
    styled("bold", summary.scored === 0 ? "No row was scored" : count),
    `${coverage(runModel(overview))} · run ${header.runId}`,
    ...(earlyEnd ? [styled("yellow", plain(earlyEnd))] : []),
  ];
}

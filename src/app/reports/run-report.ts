import type { GateReport } from "../../core/gate/report";
import { MODES } from "../../core/modes/modes";
import { comparisonDocument } from "../../core/reports/comparison-document";
import { type Block, MOST_ROWS } from "../../core/reports/document";
import { gateDocument } from "../../core/reports/gate-document";
import {
  earlyEndCases,
  JUNIT_END,
  junitCase,
  junitStart,
  problemOfRow,
  rowCase,
} from "../../core/reports/junit";
import { toMarkdown } from "../../core/reports/markdown";
import { runDocument } from "../../core/reports/run-document";
import { sortRows } from "../../core/runs/query";
import type { RowSummary } from "../../core/runs/view";
import { isModel } from "../../core/targets/variant";
import { excerptRow, type RowExcerpt } from "../../core/view-models/row-excerpt";
import { inTimeSlices } from "../../engine/time-slices";
import { compareRuns } from "../history/compare-runs";
import type { RunView } from "../run/run-view";

/** Of a run, or with `base`, of its change against that one. */
export async function markdownReport(view: RunView, base?: RunView): Promise<string> {
  return toMarkdown(await documentOf(view, base));
}

/** A test case for each row, in file order. */
export async function* junitReport(view: RunView): AsyncGenerator<string> {
  const { dataset, settings, subject } = view.header;
  const suite = subject?.variant === undefined ? dataset : `${dataset} · ${subject.variant}`;
  const rows = sortRows(view.rows(), "line");
  const endings = earlyEndCases(view.overview());
  yield junitStart(suite, [...rows.map(problemOfRow), ...endings.map(({ problem }) => problem)]);
  for await (const { id } of inTimeSlices(rows)) {
    const detail = await view.detail(id);
    if (detail) yield junitCase(suite, dataset, rowCase(detail, settings));
  }
  for (const ending of endings) yield junitCase(suite, dataset, ending);
  yield JUNIT_END;
}

export async function documentOf(view: RunView, base: RunView | undefined): Promise<Block[]> {
  const rows = sortRows(view.rows(), "line");
  const run = { overview: view.overview(), rows, byModel: await rowsByModel(view, rows) };
  if (!base) {
    const failed = await view.list({ sort: "worst", filter: "failed", search: "" });
    return runDocument({ ...run, failed: await withTexts(view, failed) });
  }
  const comparison = compareRuns(base, view);
  const moved = await withTexts(view, comparison.moved);
  return comparisonDocument({ comparison, base: base.header, next: run, moved });
}

/** Only as many rows as a table shows. */
async function withTexts<Row extends { id: string }>(
  view: RunView,
  rows: Row[],
): Promise<(Row & RowExcerpt)[]> {
  const explained = rows.slice(0, MOST_ROWS).map(async (row) => {
    const detail = await view.detail(row.id);
    return detail ? [{ ...row, ...excerptRow(detail.records[0], view.header.settings) }] : [];
  });
  return (await Promise.all(explained)).flat();
}

async function rowsByModel(view: RunView, rows: RowSummary[]): Promise<Map<string, RowSummary[]>> {
  const { subject, settings } = view.header;
  const { verdictKind } = MODES[settings.mode];
  const groups = new Map<string, RowSummary[]>();
  // A ranking has its leaderboard.
  if (verdictKind === "place") return groups;
  if (subject) return isModel(subject.target) ? groups.set(subject.target.model, rows) : groups;

  for await (const row of inTimeSlices(rows)) {
    const { model, model_a, model_b } = (await view.detail(row.id))?.records[0].content ?? {};
    const pair = (model_a ?? model_b) && `${model_b ?? "B"} against ${model_a ?? "A"}`;
    const name = verdictKind === "winner" ? pair : model;
    if (!name) continue;
    const group = groups.get(name) ?? [];
    group.push(row);
    groups.set(name, group);
  }
  return groups;
}

/** `file` is the suite, or else the dataset, as journals would name it. */
export function documentOfGate(report: GateReport, view: RunView, file: string): Block[] {
  const rows = sortRows(view.rows(), "line");
  return gateDocument({ report, overview: view.overview(), rows, file });
}

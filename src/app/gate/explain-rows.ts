import type { GateReport, GateRow, Stage } from "../../core/gate/report";
import { decidingParts } from "../../core/gate/wording";
import type { RowRecord } from "../../core/runs/run";
import { excerptRow } from "../../core/view-models/row-excerpt";
import type { RunView } from "../run/run-view";

/** A gate is decided without any text. This adds that of its rows. `games` is its tournament. */
export async function withRowTexts(
  report: GateReport,
  view: RunView,
  games?: RunView,
): Promise<GateReport> {
  const stages = report.stages.map(async (stage) => {
    const source = (stage.name === "tournament" && games) || view;
    const rows = stage.rows.map((row) => withTexts(row, stage, source));
    return { ...stage, rows: await Promise.all(rows) };
  });
  return { ...report, stages: await Promise.all(stages) };
}

async function withTexts(row: GateRow, stage: Stage, view: RunView): Promise<GateRow> {
  const record = (await view.detail(row.id))?.records[0];
  if (!record) return row;
  const { reason, ...texts } = excerptRow(narrowed(record, stage), view.header.settings);
  // The judge's words do not explain a metric, and the message of a lost row has its cause.
  const isExplained = record.outcome.status === "scored" && stage.name !== "metrics";
  const isNew = reason !== "" && reason !== `${row.message}.`;
  return { ...row, ...texts, ...(isExplained && isNew && { reason }) };
}

/** Where the rows are listed for one criterion, its reason is the one that counts. */
function narrowed(record: RowRecord, { measures }: Stage): RowRecord {
  const { outcome, checks = [] } = record;
  if (outcome.status !== "scored" || checks.some(({ pass }) => !pass)) return record;
  const [deciding] = decidingParts(measures);
  const own = Object.entries(outcome.verdict.criteria).filter(([name]) => name === deciding?.name);
  if (own.length === 0) return record;
  const verdict = { ...outcome.verdict, criteria: Object.fromEntries(own), findings: undefined };
  return { ...record, outcome: { ...outcome, verdict } };
}

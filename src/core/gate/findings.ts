import type { Stage, StageName, StageStatus } from "./report";

const MOST_ROWS = 100;

/** What a stage found, before its list of rows is cut to size. */
export type Findings = Pick<Stage, "status" | "reasons"> &
  Partial<Pick<Stage, "notes" | "measures" | "rows" | "targeted" | "runId">>;

export function stageOf(name: StageName, findings: Findings): Stage {
  const { status, reasons, notes = [], measures = [], rows = [], ...rest } = findings;
  return {
    name,
    status,
    reasons,
    notes,
    measures,
    rows: rows
      .slice(0, MOST_ROWS)
      .map(({ id, line, preview, kind, message }) => ({ id, line, preview, kind, message })),
    moreRows: Math.max(0, rows.length - MOST_ROWS),
    ...rest,
  };
}

export function worstStatus(parts: { status: StageStatus }[]): Exclude<StageStatus, "skipped"> {
  const has = (wanted: StageStatus): boolean => parts.some(({ status }) => status === wanted);
  if (has("failed")) return "failed";
  return has("inconclusive") ? "inconclusive" : "passed";
}

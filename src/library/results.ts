// The shapes of `run --json`, under the library's own types.

import type { RowJson } from "../core/export/result-json";
import type { RunHeader } from "../core/runs/run";
import type { RunOverview } from "../core/runs/view";
import type { RowResult, Run, RunStart } from "./public";

export function asResult(row: RowJson): RowResult {
  return row as RowJson & RowResult;
}

export function runStart({ runId, settings, dataset, subject }: RunHeader): RunStart {
  const { mode, judge } = settings;
  return { runId, mode, judge: judge.model, dataset, variant: subject?.variant ?? null };
}

export function endedRun({ header, state, error, notices, summary }: RunOverview): Run {
  return {
    ...runStart(header),
    state: state === "complete" || state === "cancelled" ? state : "stopped",
    error: error ?? null,
    notices,
    summary,
  };
}

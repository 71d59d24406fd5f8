// The shapes of `run --json`, under the library's own types.

import type { RowJson } from "../core/export/result-json";
import type { RunHeader } from "../core/runs/run";
import type { RunOverview } from "../core/runs/view";
import type { Mode, RowResult, Run, RunStart } from "./public";

export function asResult(row: RowJson): RowResult {
  return row as RowJson & RowResult;
}

/** The published `Mode` is a closed union, which a new mode joins only when it is released. */
export function judgedBy(settings: {
  mode: string;
  judge: { model: string };
}): Pick<RunStart, "mode" | "judge"> {
  return { mode: settings.mode as Mode, judge: settings.judge.model };
}

export function runStart({ runId, settings, dataset, subject }: RunHeader): RunStart {
  return { runId, ...judgedBy(settings), dataset, variant: subject?.variant ?? null };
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

import type { RowContent } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import {
  type ConsistencyReport,
  repeatedRow,
  summariseRepeats,
} from "../../core/trust/diagnostics/consistency";
import type { Reading } from "../../core/trust/diagnostics/diagnostic";
import type { Questioner } from "../../engine/judge-alone";
import { RepeatLog } from "../../store/repeat-log";
import {
  type DiagnosticPlan,
  type DiagnosticRequest,
  estimateDiagnostic,
  settleDiagnostic,
} from "./diagnostic-plan";
import { type DiagnosticOptions, runDiagnostic } from "./run-diagnostic";
import { keepReport } from "./stored-diagnostics";

const DEFAULT_REPEATS = 5;
const MOST_REPEATS = 100;

export interface ConsistencyRequest extends DiagnosticRequest {
  repeats?: number;
}

export interface ConsistencyPlan extends DiagnosticPlan {
  repeats: number;
}

/** Estimates the cost of repeating every row of the plan. It calls nothing and writes nothing. */
export async function planConsistency(request: ConsistencyRequest): Promise<ConsistencyPlan> {
  const { repeats = DEFAULT_REPEATS, plan, workspace } = request;
  if (!Number.isInteger(repeats) || repeats < 2 || repeats > MOST_REPEATS) {
    throw new UserError(`The number of repeats must be from 2 to ${MOST_REPEATS}, not ${repeats}.`);
  }
  const setting = await settleDiagnostic(request, plan.rows, true);
  const replies = new RepeatLog(workspace.store);
  const estimate = await estimateDiagnostic(setting, replies, async (sampleRows, questioner) => {
    for (const { content } of sampleRows) await repeatRow(content, repeats, questioner);
  }).finally(() => replies.close());
  return { ...setting, repeats, estimate };
}

/**
 * Gives a report even when it is cancelled or stopped, and stores it as the latest. The replies of
 * an unfinished check serve the next one.
 */
export async function runConsistency(
  check: ConsistencyPlan,
  options: DiagnosticOptions = {},
): Promise<ConsistencyReport> {
  const { workspace, repeats } = check;
  const replies = new RepeatLog(workspace.store);
  try {
    const { facts, results: rows } = await runDiagnostic(
      check,
      replies,
      options,
      async (row, questioner) =>
        repeatedRow(row, await repeatRow(row.content, repeats, questioner)),
    );
    const summary = summariseRepeats(rows);
    const report: ConsistencyReport = { ...facts, kind: "consistency", repeats, summary, rows };
    if (summary.flaky.rows === 0) return report;
    return await keepReport(workspace, report, () => {
      if (report.state === "complete") replies.markUsed();
    });
  } finally {
    replies.close();
  }
}

function repeatRow(row: RowContent, repeats: number, questioner: Questioner): Promise<Reading[]> {
  return Promise.all(
    Array.from({ length: repeats }, (_, repeat) => questioner.ask(row, { repeat })),
  );
}

import { chooseRows } from "../../core/datasets/subset";
import { UserError } from "../../core/errors";
import {
  type ConsistencyReport,
  repeatedRow,
  type RepeatedRow,
  summariseRepeats,
} from "../../core/trust/diagnostics/consistency";
import { RepeatLog } from "../../store/repeat-log";
import type { Task } from "../run/task";
import { connectDiagnostic, type DiagnosticPlan, type DiagnosticRequest } from "./diagnostic-plan";
import { estimateDiagnostic, runDiagnostic, type TestRow } from "./run-diagnostic";
import { keepReport } from "./stored-diagnostics";

export const DEFAULT_REPEATS = 5;
const MOST_REPEATS = 100;

/** Without a `sample`, it repeats every planned row. */
interface ConsistencyRequest extends Omit<DiagnosticRequest, "cache"> {
  repeats?: number;
}

/**
 * The task gives a report even when it is cancelled or stopped, and stores it as the latest. The
 * replies of an unfinished check serve the next one.
 */
export async function prepareConsistency(
  given: ConsistencyRequest,
): Promise<Task<DiagnosticPlan, ConsistencyReport>> {
  const request = { ...given, cache: "use" } as const;
  const { workspace, sample, repeats = DEFAULT_REPEATS } = request;
  if (!Number.isInteger(repeats) || repeats < 2 || repeats > MOST_REPEATS) {
    throw new UserError(`The number of repeats must be from 2 to ${MOST_REPEATS}, not ${repeats}.`);
  }
  const check = await connectDiagnostic(request, ({ rows }) => chooseRows(rows, { sample }));

  const repeatRow: TestRow<RepeatedRow> = async (row, ask) => {
    const readings = Array.from({ length: repeats }, (_, repeat) => ask(row.content, { repeat }));
    return repeatedRow(row, await Promise.all(readings));
  };

  return {
    plan: { run: check.plan, entries: check.entries },
    estimate: () => estimateDiagnostic(check, request, new RepeatLog(workspace.store), repeatRow),
    async start(options) {
      const replies = new RepeatLog(workspace.store);
      const { facts, results: rows } = await runDiagnostic(
        check,
        request,
        replies,
        repeatRow,
        options,
      );
      const summary = summariseRepeats(rows);
      const report: ConsistencyReport = { ...facts, kind: "consistency", repeats, summary, rows };
      if (summary.flaky.rows === 0) return report;
      return keepReport(workspace, report, () => {
        if (report.state === "complete") replies.markUsed();
      }).finally(() => replies.close());
    },
  };
}

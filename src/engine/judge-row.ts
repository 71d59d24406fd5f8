import type { CheckResult } from "../core/checks/check";
import { failedVerdict, rowFailures } from "../core/checks/check-verdict";
import type { LabelReader } from "../core/datasets/labels";
import type { DatasetEntry, RowContent } from "../core/datasets/row";
import type { Judging, Mode, SuiteHints } from "../core/modes/mode";
import { misfit } from "../core/modes/modes";
import type { RowRecord } from "../core/runs/run";
import type { Outcome, RowError, Verdict } from "../core/runs/verdict";
import type { JudgingSettings } from "../core/suite/settings";
import type { Caller } from "./caller";
import { checkRow, hasChecks } from "./check-row";
import type { Checker } from "./checker";
import type { Halt } from "./halt";
import { type Drawn, drawSamples } from "./sampling";

export interface RowContext {
  settings: JudgingSettings;
  hints: SuiteHints;
  mode: Mode;
  judging: Judging;
  labels: LabelReader;
  checker: Checker;
  caller: Caller;
  halt: Halt;
}

type Result = Pick<RowRecord, "outcome" | "exchanges" | "checks" | "metrics">;

export async function judgeRow(
  entry: DatasetEntry,
  index: number,
  context: RowContext,
): Promise<RowRecord> {
  const { id, hash, line, endLine } = entry;
  const content = entry.kind === "row" ? entry.content : {};
  const result =
    entry.kind === "broken"
      ? inError({ code: "unreadable", message: entry.message })
      : await examine(content, context);
  const { outcome } = result;
  const labelMatches =
    outcome.status === "scored" ? matchLabel(content, outcome.verdict, context.labels) : undefined;
  return { id, hash, line, endLine, index, labelMatches, content, ...result };
}

function inError(error: RowError): Result {
  return { outcome: { status: "error", error }, exchanges: [] };
}

/** What is free comes first, as it may save the calls. */
async function examine(row: RowContent, context: RowContext): Promise<Result> {
  const unfit = misfit(row, context.mode, context.hints);
  if (unfit) return inError({ code: "missing-field", message: unfit });
  const checked = hasChecks(row, context) ? await checkRow(row, context) : { results: [] };
  if ("error" in checked) return inError(checked.error);
  const checks = checked.results;
  const result = await askJudge(row, checks, context);
  return { ...result, checks: checks.length > 0 ? checks : undefined };
}

async function askJudge(
  row: RowContent,
  checks: CheckResult[],
  context: RowContext,
): Promise<Result> {
  const { settings, judging, caller } = context;
  const failures = rowFailures(checks);
  function failed(judged?: Verdict): Outcome {
    const findings = judged?.findings ?? judging.freeFindings?.(row);
    return {
      status: "scored",
      verdict: { ...failedVerdict(failures, settings, judged), findings },
    };
  }
  if (failures.length > 0 && !settings.judgeFailedRows) return { outcome: failed(), exchanges: [] };

  const drawn = await drawSamples(
    judging.questions(row, checks),
    settings.samples,
    (succeeded, left) => judging.nextSamples?.(row, succeeded, left) ?? left,
    caller,
  );
  const { exchanges } = drawn;
  const outcome = outcomeOf(row, drawn, checks, context);
  if (failures.length === 0 || outcome.status === "skipped") return { outcome, exchanges };
  // The row has its score, whatever became of the judge's part.
  return { outcome: failed(outcome.status === "scored" ? outcome.verdict : undefined), exchanges };
}

function outcomeOf(
  row: RowContent,
  { succeeded, failures, halted }: Drawn,
  checks: CheckResult[],
  { judging, halt }: RowContext,
): Outcome {
  if (halted) return { status: "skipped", reason: halt.reason };
  const [failure] = failures;
  const total = succeeded.length + failures.length;
  const share = `${failures.length} of ${total} samples failed. `;
  if (failure && succeeded.length <= failures.length) {
    const message = total > 1 ? share + failure.message : failure.message;
    return { status: "error", error: { code: failure.code, message } };
  }
  const verdict = judging.verdict(row, succeeded, checks);
  if ("notApplicable" in verdict)
    return { status: "not-applicable", reason: verdict.notApplicable };
  if (!failure) return { status: "scored", verdict };
  const notes = [...verdict.notes, share + failure.message];
  return { status: "scored", verdict: { ...verdict, notes } };
}

function matchLabel(
  content: RowContent,
  { judgments }: Verdict,
  labels: LabelReader,
): RowRecord["labelMatches"] {
  const label = content.label === undefined ? undefined : labels.read(content.label);
  if (!label) return undefined;
  const matching = judgments.filter(({ winner, pass }) =>
    "winner" in label ? winner === label.winner : pass === label.pass,
  );
  return { matched: matching.length, total: judgments.length };
}

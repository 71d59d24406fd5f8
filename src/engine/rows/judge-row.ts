import type { CheckResult } from "../../core/checks/check";
import { failedVerdict, rowFailures } from "../../core/checks/check-verdict";
import type { Label, LabelReader } from "../../core/datasets/labels";
import type { DatasetEntry, Row, RowContent } from "../../core/datasets/row";
import { misfit } from "../../core/judging/fit";
import type { Judging, Mode } from "../../core/judging/mode";
import { freeOutcome } from "../../core/metrics/free-outcome";
import type { Measured } from "../../core/metrics/metrics";
import type { SuiteHints } from "../../core/modes/modes";
import type { RowRecord } from "../../core/runs/run";
import type { Outcome, RowError, Verdict } from "../../core/runs/verdict";
import type { JudgingSettings } from "../../core/suite/settings";
import { awaitingOutput } from "../../core/targets/generation";
import type { Caller } from "../calls/caller";
import type { Cancellation } from "../cancellation";
import { checkRow, hasChecks } from "./check-row";
import type { Checker } from "./checker";
import { hasCustomMetrics, measureCustom } from "./custom-parts";
import type { Generator } from "./generate";
import { measureRow, type SimilarityMeter } from "./measure-row";
import { type Drawn, drawSamples } from "./sampling";

export interface RowContext {
  settings: JudgingSettings;
  hints: SuiteHints;
  mode: Mode;
  judging: Judging;
  labels: LabelReader;
  checker: Checker;
  similarity?: SimilarityMeter;
  generator?: Generator;
  caller: Caller;
  cancellation: Cancellation;
  holdJudge?: boolean;
}

const HELD: Outcome = {
  status: "skipped",
  reason: "The gate did not ask the judge about this row.",
};

type Result = Pick<RowRecord, "outcome" | "exchanges" | "checks" | "metrics">;

export async function judgeRow(
  entry: DatasetEntry,
  index: number,
  context: RowContext,
): Promise<RowRecord> {
  const { id, hash, line, endLine } = entry;
  const { content, ...result } =
    entry.kind === "broken"
      ? { content: {}, ...inError({ code: "unreadable", message: entry.message }) }
      : await complete(entry, context);
  const { outcome } = result;
  const datasetLabel = content.label === undefined ? undefined : context.labels.read(content.label);
  const labelMatches =
    datasetLabel && outcome.status === "scored"
      ? matchLabel(datasetLabel, outcome.verdict)
      : undefined;
  const embedding = context.similarity?.takeSpending();
  return {
    id,
    hash,
    line,
    endLine,
    index,
    labelMatches,
    datasetLabel,
    content,
    embedding,
    ...result,
  };
}

/** Gets the row's output, if it needs one, and goes straight on to judge it. */
async function complete(row: Row, context: RowContext): Promise<Result & { content: RowContent }> {
  if (!context.generator) return { content: row.content, ...(await examine(row.content, context)) };
  const generated = await context.generator.generate(row);
  if ("outcome" in generated) {
    return { content: { ...awaitingOutput(row), output: undefined }, ...generated };
  }
  const { content, exchanges } = generated;
  const result = await examine(content, context);
  return { ...result, content, exchanges: [...exchanges, ...result.exchanges] };
}

function inError(error: RowError): Result {
  return { outcome: { status: "error", error }, exchanges: [] };
}

function unlessCancelled(error: RowError, cancellation: Cancellation): Result {
  if (!cancellation.cancelled.isSet) return inError(error);
  return { outcome: { status: "skipped", reason: cancellation.reason }, exchanges: [] };
}

/** What is free comes first, as it may save the calls. */
async function examine(row: RowContent, context: RowContext): Promise<Result> {
  const unfit = misfit(row, context.mode, context.hints);
  if (unfit) return inError({ code: "missing-field", message: unfit });
  const checked = hasChecks(row, context) ? await checkRow(row, context) : { results: [] };
  if ("error" in checked) return unlessCancelled(checked.error, context.cancellation);
  const custom = hasCustomMetrics(context.settings) ? await measureCustom(row, context) : {};
  if ("error" in custom) return unlessCancelled(custom.error, context.cancellation);
  const checks = checked.results;
  const measuring = measureRow(row, context.judging, context.similarity, custom.metrics);
  const result =
    !needsJudge(row, context) && rowFailures(checks).length === 0
      ? withoutJudge(row, checks, await measuring, context)
      : await askJudge(row, checks, context);
  const { metrics, error } = await measuring;
  return {
    outcome: error ? noted(result.outcome, `No similarity. ${error.message}`) : result.outcome,
    exchanges: result.exchanges,
    checks: checks.length > 0 ? checks : undefined,
    metrics,
  };
}

function needsJudge(row: RowContent, { hints, judging }: RowContext): boolean {
  return !hints.unjudged && !judging.checksSuffice?.(row);
}

function noted(outcome: Outcome, note: string): Outcome {
  if (outcome.status !== "scored") return outcome;
  return { ...outcome, verdict: { ...outcome.verdict, notes: [...outcome.verdict.notes, note] } };
}

function withoutJudge(
  row: RowContent,
  checks: CheckResult[],
  measured: Measured,
  { settings, judging, cancellation }: RowContext,
): Result {
  let outcome = freeOutcome(checks, measured, settings);
  if (outcome.status === "scored") outcome.verdict.findings = judging.freeFindings?.(row);
  if (measured.error?.code === "halted")
    outcome = { status: "skipped", reason: cancellation.reason };
  return { outcome, exchanges: [] };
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
  const asksAnyway = settings.judgeFailedRows && needsJudge(row, context);
  if (failures.length > 0 && !asksAnyway) return { outcome: failed(), exchanges: [] };
  if (context.holdJudge) return { outcome: HELD, exchanges: [] };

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

export function outcomeOf(
  row: RowContent,
  { succeeded, failures, halted }: Drawn,
  checks: CheckResult[],
  { judging, cancellation }: Pick<RowContext, "judging" | "cancellation">,
): Outcome {
  if (halted) return { status: "skipped", reason: cancellation.reason };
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
  const outcome = { status: "scored", verdict } as const;
  return failure ? noted(outcome, share + failure.message) : outcome;
}

function matchLabel(label: Label, verdict: Verdict): RowRecord["labelMatches"] {
  // A verdict that rests on checks or metrics alone is its own single judgment.
  const judgments = verdict.judgments.length > 0 ? verdict.judgments : [verdict];
  const matching = judgments.filter(({ winner, pass }) =>
    "winner" in label ? winner === label.winner : pass === label.pass,
  );
  return { matched: matching.length, total: judgments.length };
}

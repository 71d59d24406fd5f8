import type { CheckResult } from "../../core/checks/check";
import { failedVerdict, rowFailures } from "../../core/checks/check-verdict";
import { classOutcome } from "../../core/classify/outcome";
import { columnsOf, readsColumns } from "../../core/checks/row-values";
import { referencesOf, type Row, type RowContent } from "../../core/datasets/row";
import { candidateOf, type Judging } from "../../core/judging/mode";
import { freeOutcome } from "../../core/metrics/free-outcome";
import type { Measured, Metrics } from "../../core/metrics/metrics";
import { NO_JUDGE } from "../../core/models/model";
import type { Exchange, RowRecord } from "../../core/runs/run";
import type { Outcome, RowError, Verdict } from "../../core/runs/verdict";
import type { Checked } from "./checker";
import type { RowContext } from "./context";
import { measureCustom, observeCustom } from "./custom-parts";
import {
  checkedAnswers,
  freeFindings,
  modeChecks,
  overLimits,
  overlapOf,
  verdictOf,
} from "./heavy-work";
import { askJury } from "./jury";
import { type Drawn, drawSamples } from "./sampling";

export type Judged = Pick<RowRecord, "outcome" | "exchanges" | "checks" | "metrics">;

/** By default a row takes every step: its checks, its metrics and the judge. */
export interface JudgeOptions {
  /** The results to go by, in place of running the row's checks. */
  checks?: CheckResult[];
  /** The dataset's row, for the checks that read its columns. */
  source?: Row;
  /** The calls that made the output, for the limits on latency and cost. */
  made?: Exchange[];
  /** Results that join those of the row's checks. */
  moreChecks?: CheckResult[];
  /** Why one of those has no result. */
  undecided?: RowError;
  metrics?: false;
  /** A row that needs the judge is then `skipped`. */
  judge?: false;
  /** In place of the session's own. */
  judging?: Judging;
  /** Each repeat has sample numbers of its own, so no two share a reply. */
  repeat?: number;
}

const HELD: Outcome = {
  status: "skipped",
  reason: "The gate did not ask the judge about this row.",
};

const UNANSWERED: RowError = {
  code: "target-output",
  message:
    "The target's steps end at a tool call, so the checks have no answer to test. " +
    "Write the call's result under toolResults in the suite, or raise maxSteps.",
};

/** What is free comes first, as it may save the calls. */
export async function judgeRow(
  row: RowContent,
  context: RowContext,
  options: JudgeOptions,
): Promise<Judged> {
  const tooLarge = overLimits(row, context);
  if (tooLarge) return { outcome: { status: "error", error: tooLarge }, exchanges: [] };
  const checked: Checked = options.checks
    ? { results: options.checks }
    : await checkRow(row, context, options);
  const { settings, cancellation } = context;
  const checks = [...checked.results, ...(options.moreChecks ?? [])];
  // A row that has failed a check scores 0, whatever another check or a metric could not tell.
  const isDecided = (): boolean => rowFailures(checks).length > 0 && !cancellation.cancelled.isSet;
  let undecided = checked.error ?? options.undecided;
  if (undecided && !isDecided()) return unlessCancelled(undecided, context);
  if (settings.classify) {
    const { results } = checked;
    const outcome = noted(
      classOutcome(row, results, settings.classify, settings),
      undecided?.message,
    );
    return { outcome, exchanges: [], checks: results.length > 0 ? results : undefined };
  }
  const measures = options.metrics ?? true;
  const overlap = measures ? await overlapOf(row, context) : {};
  if ("error" in overlap && !isDecided()) return unlessCancelled(overlap.error, context);
  const custom = measures ? await measureCustom(row, context) : {};
  if ("error" in custom && !isDecided()) return unlessCancelled(custom.error, context);
  const [ofOverlap, ofCustom] = [overlap, custom].map((one) => {
    if (!("error" in one)) return one.metrics;
    undecided ??= one.error;
    return undefined;
  });

  // The embeddings and the judge are asked side by side.
  const measuring: Promise<Measured> = measures
    ? measureRow(row, context, ofOverlap, ofCustom)
    : Promise.resolve({});
  const { outcome, exchanges } =
    !needsJudge(row, context) && rowFailures(checks).length === 0
      ? await withoutJudge(row, checks, await measuring, context)
      : await askJudge(row, checks, context, options);
  const { metrics, error } = await measuring;
  return {
    outcome: noted(noted(outcome, undecided?.message), error && `No similarity. ${error.message}`),
    exchanges,
    checks: checks.length > 0 ? checks : undefined,
    metrics,
  };
}

export function unlessCancelled(error: RowError, { cancellation }: RowContext): Judged {
  const outcome: Outcome = cancellation.cancelled.isSet
    ? { status: "skipped", reason: cancellation.reason }
    : { status: "error", error };
  return { outcome, exchanges: [] };
}

function needsJudge(row: RowContent, { settings, judging }: RowContext): boolean {
  return settings.judge.model !== NO_JUDGE && !judging.checksSuffice?.(row);
}

async function withoutJudge(
  row: RowContent,
  checks: CheckResult[],
  measured: Measured,
  context: RowContext,
): Promise<Judged> {
  const { settings, judging, cancellation } = context;
  let outcome = freeOutcome(checks, measured, settings);
  if (outcome.status === "scored") {
    const found = await freeFindings(row, context, judging);
    if ("error" in found) return unlessCancelled(found.error, context);
    outcome.verdict.findings = found.value;
  }
  if (measured.error?.code === "halted")
    outcome = { status: "skipped", reason: cancellation.reason };
  return { outcome, exchanges: [] };
}

async function askJudge(
  row: RowContent,
  checks: CheckResult[],
  context: RowContext,
  { judge, judging = context.judging, repeat = 0 }: JudgeOptions,
): Promise<Judged> {
  const { settings } = context;
  const failures = rowFailures(checks);
  async function failed(judged?: Verdict): Promise<Outcome> {
    const found = judged?.findings
      ? { value: judged.findings }
      : await freeFindings(row, context, judging);
    if ("error" in found) return unlessCancelled(found.error, context).outcome;
    const findings = found.value;
    return {
      status: "scored",
      verdict: { ...failedVerdict(failures, settings, judged), findings },
    };
  }

  const asksAnyway = settings.judgeFailedRows && needsJudge(row, context);
  if (failures.length > 0 && !asksAnyway) return { outcome: await failed(), exchanges: [] };
  if (judge === false) return { outcome: HELD, exchanges: [] };

  const questions = judging.questions(row, checks);
  async function ask(member?: number): Promise<Judged> {
    const drawn = await drawSamples(questions, context, {
      firstSample: repeat * settings.samples,
      member,
      nextSamples: (succeeded, left) => judging.nextSamples?.(row, succeeded, left) ?? left,
    });
    const outcome: Outcome = drawn.halted
      ? { status: "skipped", reason: context.cancellation.reason }
      : await outcomeOf(row, drawn, checks, context, judging);
    return { outcome, exchanges: drawn.exchanges };
  }
  const { outcome, exchanges } = await (settings.jury ? askJury(settings, ask) : ask());
  if (outcome.status === "skipped") return { outcome, exchanges };
  if (failures.length === 0) return { outcome, exchanges };
  // The row has its score, whatever became of the judge's part.
  return {
    outcome: await failed(outcome.status === "scored" ? outcome.verdict : undefined),
    exchanges,
  };
}

async function outcomeOf(
  row: RowContent,
  { succeeded, failures }: Drawn,
  checks: CheckResult[],
  context: RowContext,
  judging: Judging,
): Promise<Outcome> {
  const [failure] = failures;
  const total = succeeded.length + failures.length;
  const share = `${failures.length} of ${total} samples failed. `;
  if (failure && succeeded.length <= failures.length) {
    const message = total > 1 ? share + failure.message : failure.message;
    return { status: "error", error: { code: failure.code, message } };
  }
  const reached = await verdictOf(row, succeeded, checks, context, judging);
  if ("error" in reached) return unlessCancelled(reached.error, context).outcome;
  const verdict = reached.value;
  if ("notApplicable" in verdict)
    return { status: "not-applicable", reason: verdict.notApplicable };
  const outcome = { status: "scored", verdict } as const;
  return failure ? noted(outcome, share + failure.message) : outcome;
}

function noted(outcome: Outcome, note: string | undefined): Outcome {
  if (note === undefined || outcome.status !== "scored") return outcome;
  return { ...outcome, verdict: { ...outcome.verdict, notes: [...outcome.verdict.notes, note] } };
}

/** The mode's own checks, then the suite's, then the row's. */
async function checkRow(
  row: RowContent,
  context: RowContext,
  { source, made }: JudgeOptions,
): Promise<Checked> {
  const { settings, judging, checker, code, isDryRun } = context;
  const ofMode = await modeChecks(row, context);
  let error = "error" in ofMode ? ofMode.error : undefined;
  const results: CheckResult[] = "error" in ofMode ? [] : [...(ofMode.value ?? [])];
  // An estimate takes it that the author's code will pass the row on to the judge.
  const checks = [...(settings.checks ?? []), ...(row.checks ?? [])].filter(
    ({ type }) => !isDryRun || type !== "script",
  );
  if (checks.length === 0) return { results, error };
  // There is no answer to pass or to fail them.
  if (row.endedBy)
    return { results, error: rowFailures(results).length > 0 ? error : (error ?? UNANSWERED) };
  for (const { name, text } of checkedAnswers(row, judging)) {
    const checked = await checker.run(checks, text, {
      columns: source && readsColumns(checks) ? columnsOf(source, row) : undefined,
      exchanges: made,
      custom: (test, answer) => observeCustom(test, answer, row, context),
      code,
    });
    error ??= checked.error;
    for (const result of checked.results) results.push({ ...result, output: name });
  }
  return { results, error };
}

/** Nothing is added to the `custom` metrics in a row that lacks an answer or a reference. */
async function measureRow(
  row: RowContent,
  { judging, similarity: meter }: RowContext,
  overlap: Metrics | undefined,
  custom: Metrics | undefined,
): Promise<Measured> {
  const references = referencesOf(row);
  const answer = candidateOf(row, judging);
  if (answer === undefined || references.length === 0) return { metrics: custom };
  const metrics = { ...overlap, ...custom };
  if (!meter) return { metrics };
  const similarity = await meter.measure(answer, references);
  return typeof similarity === "number"
    ? { metrics: { ...metrics, similarity } }
    : { metrics, error: similarity };
}

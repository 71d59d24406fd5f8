import type { CheckResult } from "../checks/check";
import { unjudgedVerdict } from "../checks/check-verdict";
import { scriptPath } from "../checks/code";
import { resultAt } from "../judging/scoring";
import type { Outcome } from "../runs/verdict";
import { plural } from "../runs/wording";
import { mean } from "../stats/describe";
import type { JudgingSettings } from "../suite/settings";
import { formatMetric, type Measured, type MetricName, metricTitle } from "./metrics";

const UNMEASURED = "This row has no reference, so its checks alone make its score, and no metric.";

/** The metrics whose mean is the score, where there is no judge. */
export function scoringMetrics(
  { metrics }: JudgingSettings,
  checks: readonly unknown[] = [],
): MetricName[] {
  return metrics ?? (checks.length > 0 ? [] : ["rougeL"]);
}

/** The scripts that make the score, where there is no judge and no metric does. */
export function scoringScripts(settings: JudgingSettings): string[] {
  const { checks = [], classify } = settings;
  if (classify || scoringMetrics(settings, checks).length > 0) return [];
  return checks.flatMap((check) =>
    check.type === "script" && !check.not ? scriptPath(check.code) : [],
  );
}

/** The outcome, without a judge, of a row that has failed no check. */
export function freeOutcome(
  checks: CheckResult[],
  { metrics, error }: Measured,
  settings: JudgingSettings,
): Outcome {
  const names = scoringMetrics(settings, checks);
  if (error && names.includes("similarity")) return { status: "error", error };
  const values = names.flatMap((name) => {
    const value = metrics?.[name];
    return value === undefined ? [] : { name, value };
  });
  // A row without a reference may have its custom metrics alone, whose mean is another score.
  if (names.length > 0 && values.length === names.length) {
    const { score, pass } = resultAt(mean(values.map(({ value }) => value)), settings);
    const shown = values.map(({ name, value }) => `${metricTitle(name)} ${formatMetric(value)}`);
    return { status: "scored", verdict: unjudgedVerdict(score, pass, `${shown.join(", ")}.`) };
  }
  if (checks.length === 0) {
    const reason = "Without a judge, a row needs a reference or a check, and this one has neither.";
    return { status: "not-applicable", reason };
  }
  const feedback = `Passed ${plural(checks.length, "check")}.`;
  const notes = settings.metrics?.length ? [UNMEASURED] : [];
  const scores = checks.flatMap(({ score }) => score ?? []);
  const score = scores.length > 0 && !settings.scale.binary ? mean(scores) : 1;
  return { status: "scored", verdict: { ...unjudgedVerdict(score, true, feedback), notes } };
}

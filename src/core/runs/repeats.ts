// With `repeats`, a row has several outputs and still one verdict, so every figure counts rows.
import type { CheckResult } from "../checks/check";
import type { CommonSettings } from "../judging/settings";
import type { Metrics } from "../metrics/metrics";
import { mean } from "../stats/describe";
import type { Repeat, RowRecord } from "./run";
import type { Outcome, Verdict } from "./verdict";
import type { RowSummary, RunSummary } from "./view";
import { formatCount, plural } from "./wording";

/** One output of a row, with the calls that made and judged it. */
export type JudgedOutput = Repeat & Pick<RowRecord, "exchanges">;

type Combined = JudgedOutput & Pick<RowRecord, "repeats">;

type Scales = Pick<CommonSettings, "scale" | "criteria">;

/**
 * The row shows its worst output. Its score is the mean of all, and it passes only if all do. The
 * same holds for each binary criterion, so that its mean stays a pass rate of rows.
 */
export function combineRepeats(
  outputs: [JudgedOutput, ...JudgedOutput[]],
  scales: Scales,
): Combined {
  const [first] = outputs;
  if (outputs.length === 1) return first;
  const worst = outputs.reduce((one, other) => (isWorse(other, one) ? other : one), first);
  const metrics = meansOf(outputs.map((output) => output.metrics ?? {}));
  return {
    content: worst.content,
    outcome: combinedOutcome(worst, outputs, scales),
    checks: combinedChecks(worst, outputs),
    metrics: Object.keys(metrics).length > 0 ? metrics : undefined,
    repeats: outputs.map(({ exchanges, ...repeat }) => repeat),
    exchanges: outputs.flatMap(({ exchanges }, index) =>
      exchanges.map((exchange) => ({ ...exchange, repeat: index })),
    ),
  };
}

/** The outputs that a record was combined from. */
export function outputsOf(record: RowRecord): [JudgedOutput, ...JudgedOutput[]] {
  const { content, outcome, checks, metrics, exchanges, repeats = [] } = record;
  const [first = { content, outcome, checks, metrics, exchanges }, ...others] = repeats.map(
    (repeat, index) => ({ ...repeat, exchanges: exchanges.filter((one) => one.repeat === index) }),
  );
  return [first, ...others];
}

/** A mean of the outputs that happened to be judged would hide the others, so those come first. */
const RANKS = { error: 0, skipped: 1, scored: 2, "not-applicable": 3 };

function isWorse({ outcome: one }: Repeat, { outcome: other }: Repeat): boolean {
  if (one.status !== "scored" || other.status !== "scored")
    return RANKS[one.status] < RANKS[other.status];
  const [own, rival] = [one.verdict, other.verdict];
  return own.pass === rival.pass ? own.score < rival.score : rival.pass;
}

function combinedOutcome(worst: Repeat, outputs: Repeat[], scales: Scales): Outcome {
  const { outcome } = worst;
  if (outcome.status === "error") {
    const which = `Output ${outputs.indexOf(worst) + 1} of ${outputs.length}: `;
    return { ...outcome, error: { ...outcome.error, message: which + outcome.error.message } };
  }
  if (outcome.status !== "scored") return outcome;
  const verdicts = verdictsOf(outputs);
  const scores = meansOf(verdicts.map(({ criteria }) => mapValues(criteria, ({ score }) => score)));
  // An output that failed a check has no criteria.
  const reasons = Object.assign(
    {},
    ...[...verdicts, outcome.verdict].map((one) => one.criteria),
  ) as Verdict["criteria"];
  const leftOut = verdicts.flatMap(({ inapplicable = {} }) => Object.entries(inapplicable));
  const verdict = {
    ...outcome.verdict,
    score: scales.scale.binary ? outcome.verdict.score : mean(verdicts.map(({ score }) => score)),
    criteria: mapValues(reasons, (given, name) => {
      const isBinary = scales.criteria.some((one) => one.name === name && one.scale.binary);
      if (!isBinary) return { ...given, score: scores[name] ?? given.score };
      const all = [given, ...verdicts.map(({ criteria }) => criteria[name])];
      return all.find((one) => one?.score === 0) ?? given;
    }),
    judges: [...new Set(verdicts.flatMap(({ judges }) => judges))],
    ...(leftOut.length > 0 && { inapplicable: Object.fromEntries(leftOut) }),
  };
  return { status: "scored", verdict };
}

/** A check fails if it fails on any output. */
function combinedChecks(worst: Repeat, outputs: Repeat[]): CheckResult[] | undefined {
  const own = worst.checks ?? [];
  const failed = new Map<string, CheckResult>();
  for (const [index, { checks = [] }] of outputs.entries()) {
    for (const check of checks) {
      const isKnown =
        failed.has(check.name) || own.some(({ name, pass }) => name === check.name && !pass);
      if (check.pass || isKnown) continue;
      failed.set(check.name, {
        ...check,
        reason: `In output ${index + 1}: ${check.reason ?? "it failed."}`,
      });
    }
  }
  const checks = [...own.filter(({ name }) => !failed.has(name)), ...failed.values()];
  return checks.length > 0 ? checks : undefined;
}

function verdictsOf(outputs: Repeat[]): Verdict[] {
  return outputs.flatMap(({ outcome }) => (outcome.status === "scored" ? outcome.verdict : []));
}

/** Each name's mean over those that have it. */
function meansOf(all: Partial<Record<string, number>>[]): Record<string, number> & Metrics {
  const names = new Set(all.flatMap((values) => Object.keys(values)));
  return Object.fromEntries(
    Array.from(names, (name) => [name, mean(all.flatMap((values) => values[name] ?? []))]),
  );
}

function mapValues<From, To>(
  values: Record<string, From>,
  map: (value: From, name: string) => To,
): Record<string, To> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, map(value, name)]),
  );
}

/** Present only where some of a scored row's outputs pass and some fail. */
export function flakinessOf({
  outcome,
  repeats = [],
}: Pick<RowRecord, "outcome" | "repeats">): RowSummary["flaky"] {
  const verdicts = outcome.status === "scored" ? verdictsOf(repeats) : [];
  const passed = verdicts.filter(({ pass }) => pass).length;
  return passed > 0 && passed < verdicts.length ? { passed, outputs: verdicts.length } : undefined;
}

export function describeFlakiness({ passed, outputs }: NonNullable<RowSummary["flaky"]>): string {
  return `${passed} of ${outputs} outputs ${passed === 1 ? "passes" : "pass"}`;
}

export function flakyNotices({ flaky = 0, scored }: RunSummary): string[] {
  if (flaky === 0) return [];
  return [
    `${formatCount(flaky)} of ${plural(scored, "row")} ${flaky === 1 ? "is" : "are"} flaky: ` +
      "some outputs pass and some fail. A row passes only if all its outputs do.",
  ];
}

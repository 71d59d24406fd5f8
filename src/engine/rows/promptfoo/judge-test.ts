// Scores a test of a promptfoo config. Its checks, its metrics and its judge are those of any row.

import type { CheckResult } from "../../../core/checks/check";
import { rowFailures, unjudgedVerdict } from "../../../core/checks/check-verdict";
import type { RowContent } from "../../../core/datasets/row";
import { asText, tryParse } from "../../../core/json";
import { NO_JUDGE } from "../../../core/models/model";
import { MODES, statementsIn } from "../../../core/modes/modes";
import {
  codeResult,
  plainResult,
  similarityResult,
  type Tried,
} from "../../../core/promptfoo/results";
import {
  addUp,
  type Response,
  type Result,
  resultOf,
  shown,
  type Single,
  singlesOf,
  type Test,
} from "../../../core/promptfoo/test";
import type { RowError, Verdict } from "../../../core/runs/verdict";
import { plural } from "../../../core/runs/wording";
import { mean } from "../../../core/stats/describe";
import type { RowContext } from "../context";
import { type Judged, type JudgeOptions, judgeRow, unlessCancelled } from "../judge";
import { transformed } from "./output";

type Results = Map<Single, Result>;

const NEEDS_JUDGE: RowError = {
  code: "assertion",
  message:
    "This test has a graded assertion, which needs a judge and mode: rubric. Name a judge, and set no other mode.",
};

export async function judgeTest(
  row: RowContent,
  test: Test,
  context: RowContext,
  options: JudgeOptions,
): Promise<Judged> {
  const { settings, judging, cancellation } = context;
  const { response } = test;
  // A dry run has no output to test, and only counts the judge's calls.
  if (!response) return judgeRow(row, context, options);
  const singles = singlesOf(test);
  const answersStatements =
    MODES[settings.mode].criteria.kind === "statements" && settings.judge.model !== NO_JUDGE;
  if (!answersStatements && singles.some(({ kind }) => kind === "graded"))
    return unlessCancelled(NEEDS_JUDGE, context);

  const results: Results = new Map();
  let forJudge = row.output;
  let undecided: RowError | undefined;
  for (const single of singles) {
    if ((single.transform ?? single.kind === "code") && context.isDryRun) continue;
    const own = response.isValue ? tryParse(row.output ?? "") : row.output;
    const made = single.transform
      ? await transformed(single.transform, own, test, context)
      : { value: own };
    if ("fault" in made) {
      undecided ??= assertionError(`The transform of ${single.name} ${made.fault}.`);
      continue;
    }
    if (single.kind === "graded") {
      forJudge = asText(made.value);
      continue;
    }
    const tried = await attempt(single, made.value, { ...test, response }, context, options);
    if ("code" in tried && tried.code === "halted")
      return { outcome: { status: "skipped", reason: cancellation.reason }, exchanges: [] };
    if ("code" in tried) undecided ??= tried;
    else if ("fault" in tried)
      undecided ??= assertionError(`The assertion ${single.name} ${tried.fault}.`);
    else results.set(single, tried);
  }

  // Results that are given already hold these.
  const moreChecks = options.checks ? [] : checksOf(test, results);
  const judged = await judgeRow({ ...row, output: forJudge }, context, {
    ...options,
    moreChecks,
    undecided,
  });
  const { outcome, checks = [] } = judged;
  const asksOtherwise =
    settings.judge.model === NO_JUDGE ? settings.metrics !== undefined : !judging.checksSuffice;
  if (
    outcome.status === "error" ||
    outcome.status === "skipped" ||
    asksOtherwise ||
    rowFailures(checks).length > 0
  )
    return judged;
  const verdict = outcome.status === "scored" ? outcome.verdict : unjudgedVerdict(1, true, "");
  const scored = verdictOf(test, results, verdict);
  if (!scored && context.isDryRun) return judged;
  if (!scored)
    return {
      ...judged,
      outcome: unlessCancelled(
        assertionError("Some assertions of this test were not run."),
        context,
      ).outcome,
    };
  return { ...judged, outcome: { status: "scored", verdict: scored } };
}

function assertionError(message: string): RowError {
  return { code: "assertion", message };
}

async function attempt(
  single: Exclude<Single, { kind: "graded" }>,
  output: unknown,
  { vars, about, response }: Test & { response: Response },
  { checker, similarity, code }: RowContext,
  { made }: JudgeOptions,
): Promise<Tried | RowError> {
  const answer = asText(output);
  switch (single.kind) {
    case "check": {
      const checked = await checker.run([{ ...single.check, not: single.not }], answer, {
        exchanges: made,
      });
      if (checked.error) return checked.error;
      const pass = checked.results.every((result) => result.pass);
      return { pass, score: Number(pass), reason: checked.results[0]?.reason ?? "" };
    }
    case "similar": {
      const measured = await similarity?.measure(answer, single.texts);
      if (measured === undefined)
        return { fault: "needs an embedding model. Name one, with --embeddings" };
      return typeof measured === "number" ? similarityResult(single, measured) : measured;
    }
    case "code": {
      const { prompt } = response;
      const given = {
        vars,
        prompt,
        test: { ...about, vars },
        config: single.config,
        providerResponse: { output },
      };
      const done = (await code?.call(single.code, [output, given])) ?? { fault: "was not run" };
      if ("value" in done) return codeResult(single, done.value);
      // JSON.parse(output).ok is the usual way to fail an answer that is not JSON.
      return done.threw ? { pass: false, score: 0, reason: `It ${done.fault}.` } : done;
    }
    default:
      return plainResult(single, answer);
  }
}

/** The results that decide the test and are known without the judge. One that fails saves its call. */
function checksOf(test: Test, results: Results): CheckResult[] {
  const deciding =
    test.threshold === undefined
      ? test.assertions
          .filter(({ weight }) => weight !== 0)
          .map((one) => [one.name, resultOf(one, results)] as const)
      : [
          [
            `threshold ${test.threshold}`,
            test.assertions.length > 0 ? addUp(test, results) : undefined,
          ] as const,
        ];
  return deciding.flatMap(([name, result]): CheckResult[] => {
    if (!result) return [];
    return [result.pass ? { name, pass: true } : { name, pass: false, reason: result.reason }];
  });
}

/** Adds the judge's answers to the other results. The statements of a suite must be met as well. */
function verdictOf(test: Test, free: Results, judged: Verdict): Verdict | undefined {
  const statements = statementsIn(judged) ?? [];
  const results = new Map(free);
  const asked = new Set<string>();
  for (const single of singlesOf(test)) {
    if (single.kind !== "graded") continue;
    const own = statements.filter(({ text }) => single.statements.includes(text));
    if (own.length === 0) return undefined;
    for (const { text } of own) asked.add(text);
    const score = mean(own.map(({ met }) => Number(met)));
    results.set(single, {
      pass: score === 1,
      score,
      reason: (own.find(({ met }) => !met) ?? own[0])?.reason ?? "",
    });
  }
  const whole =
    test.assertions.length > 0
      ? addUp(test, results)
      : { pass: true, score: 1, reason: "This test has no assertions." };
  if (!whole) return undefined;
  const others = statements.filter(({ text }) => !asked.has(text));
  const pass = whole.pass && others.every(({ met }) => met);
  const notes = [...judged.notes];
  for (const [{ name, weight }, result] of results)
    if (weight === 0) notes.push(`${name} has no weight, and scored ${shown(result.score)}.`);
  const partly = whole.score === 1 ? "" : `, with a score of ${shown(whole.score)}`;
  const passed = pass
    ? `Passed ${plural(test.assertions.length, "assertion")}${partly}.`
    : judged.feedback;
  return { ...judged, pass, score: Number(pass), feedback: whole.reason || passed, notes };
}

import { MODES } from "../modes/modes";
import type { Verdict } from "../runs/verdict";
import type { JudgingSettings } from "../suite/settings";
import type { CheckResult } from "./check";

/** The failures that make a whole row score 0. */
export function rowFailures(checks: CheckResult[]): CheckResult[] {
  return checks.filter(({ pass, output }) => !pass && output === undefined);
}

/** A verdict that no judge had a part in. */
export function unjudgedVerdict(score: number, pass: boolean, feedback: string): Verdict {
  return {
    score,
    pass,
    criteria: {},
    feedback,
    judges: [],
    samples: { requested: 0, scores: [], spread: null },
    judgments: [],
    warnings: [],
    notes: [],
  };
}

/** `judged` is what the judge said, if it was asked all the same. Its reasons are kept. */
export function failedVerdict(
  failures: CheckResult[],
  { mode }: JudgingSettings,
  judged?: Verdict,
): Verdict {
  const sentences = failures.map(
    ({ name, reason }) => `Failed the check ${name}${reason ? `: ${reason}` : "."}`,
  );
  // The suite and the row may have the same check.
  const why = [...new Set(sentences)].join(" ");
  const winner = MODES[mode].verdictKind === "winner" ? "a" : undefined;
  return {
    ...(judged ?? unjudgedVerdict(0, false, why)),
    score: 0,
    pass: false,
    winner,
    feedback: why,
  };
}

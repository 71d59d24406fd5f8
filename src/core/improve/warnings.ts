// Reasons to doubt a gain that its interval does not show.

import { formatCount, formatList, plural } from "../runs/wording";
import type { LabelAgreement } from "../trust/calibration/report";
import type { ImproveWarning, Proof } from "./report";

/** Answers are much longer if they grow by both this factor and this many characters. */
const LONGER = { factor: 1.5, characters: 40 };

/** A few labels, or one or two slips among labels that are nearly all alike, are no evidence. */
const FEWEST = { labels: 10, disagreements: 3 };
const LEAST = { accuracy: 0.7, kappa: 0.4 };

export function longerAnswers({ answerLength }: Proof, isJudged: boolean): ImproveWarning[] {
  const { before = 0, after = 0 } = answerLength ?? {};
  if (after < before * LONGER.factor || after < before + LONGER.characters) return [];
  const [old, now] = [before, after].map(Math.round).map(formatCount);
  const why = isJudged
    ? "Judges often favour long answers, so read some before you accept the edit."
    : "They take more time and cost more.";
  const message = `The answers are much longer: ${now} characters on average, up from ${old}. ${why}`;
  return [{ code: "longer-answers", message }];
}

export function failingChecks({ newlyFailing }: Proof): ImproveWarning[] {
  if (newlyFailing.length === 0) return [];
  const checks = newlyFailing.map(({ check, rows }) => `${check} (${plural(rows, "row")})`);
  const message = `With the edit, test rows fail checks that they passed before: ${formatList(checks)}.`;
  return [{ code: "failing-checks", message }];
}

export function distrustedJudge({ rows, accuracy, kappa }: LabelAgreement): ImproveWarning[] {
  if (accuracy.value === null) return [];
  const agreed = Math.round(accuracy.value * rows);
  if (rows < FEWEST.labels || rows - agreed < FEWEST.disagreements) return [];
  const isOftenWrong = accuracy.value < LEAST.accuracy;
  if (!isOftenWrong && (kappa.value ?? 1) >= LEAST.kappa) return [];
  const chance = isOftenWrong ? "" : ", which is little more than chance would give";
  const message = `The judge agrees with only ${formatCount(agreed)} of your ${plural(rows, "label")}${chance}. The edit may please the judge and not you. Teach the judge, or choose another, and improve again.`;
  return [{ code: "distrusted-judge", message }];
}

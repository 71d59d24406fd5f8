// A row's input, answer and reason, cut short for a terminal, a log or a report.

import { masked } from "../checks/check-name";
import { type Detector, PERSONAL_DATA, SECRETS } from "../checks/leaks";
import type { GateRow } from "../gate/report";
import type { RowRecord } from "../runs/run";
import type { JudgingSettings } from "../suite/settings";
import { excerpt } from "../text";
import { ANSWER_TITLE, explainRow } from "./row";

/** Each on one line. */
export interface RowExcerpt {
  input: string;
  /** Of a pair, both answers. Absent where the row never got one. */
  output?: string;
  reason: string;
}

export type Lengths = Record<keyof RowExcerpt, number>;

export const SHORT: Lengths = { input: 120, output: 200, reason: 300 };
export const LONG: Lengths = { input: 1000, output: 1000, reason: 2000 };

/** Enough to hold an excerpt, and the whole of a secret that starts in it. */
const MASKED_LENGTH = 20_000;

/** Logs and comments are widely read, so secrets are masked, as is personal data that a check forbids. */
export function forbiddenIn(
  { content }: Pick<RowRecord, "content">,
  settings: JudgingSettings,
): Detector[] {
  const checks = [...(settings.checks ?? []), ...(content.checks ?? [])];
  const isPrivate = checks.some(({ type }) => type === "noPersonalData");
  return isPrivate ? [...SECRETS, ...Object.values(PERSONAL_DATA)] : SECRETS;
}

export function excerptRow(
  record: Pick<RowRecord, "content" | "outcome" | "checks">,
  settings: JudgingSettings,
  lengths = SHORT,
): RowExcerpt {
  const { question, answer, answerTitle, rival, reason } = explainRow(record, settings);
  const detectors = forbiddenIn(record, settings);
  const cut = (text: string, length: number): string =>
    excerpt(masked(text.trimStart().slice(0, MASKED_LENGTH), detectors), length);

  const answers = [
    rival ?? [],
    answer === undefined ? [] : { name: answerTitle, text: answer },
  ].flat();
  const shown = answers.map(({ name, text }) => {
    const start = cut(text, lengths.output / answers.length) || "(empty)";
    return name === ANSWER_TITLE ? start : `${cut(name, lengths.input)}: ${start}`;
  });
  return {
    input: cut(question, lengths.input),
    ...(shown.length > 0 && { output: shown.join(" · ") }),
    reason: cut(reason, lengths.reason),
  };
}

/** An error is too long to head a gate's row in a list, and stands as its reason. */
export function withErrorAsReason(row: GateRow): GateRow {
  if (row.kind !== "error") return row;
  return { ...row, message: "Error", reason: excerpt(row.message, SHORT.reason) };
}

/** As in "Answer: …", for plain text. What the row lacks is left out. */
export function labelledTexts({ input, output, reason }: Partial<RowExcerpt>): string[] {
  return Object.entries({ Input: input, Answer: output, Reason: reason }).flatMap(
    ([label, text]) => (text ? `${label}: ${text}` : []),
  );
}

// What the writer is shown of a labelled row, and what the judge is shown of it as an example.

import { masked } from "../../checks/check-name";
import { inputText, referencesOf, type RowContent } from "../../datasets/row";
import { imagesIn } from "../../images/image";
import type { WorkedExample } from "../../judging/settings";
import { allSaid, turnText } from "../../modes/conversation/turns";
import type { JudgingSettings } from "../../suite/settings";
import { explainRow } from "../../view-models/row";
import { forbiddenIn } from "../../view-models/row-excerpt";
import type { VerdictClass } from "../calibration/report";

/** Every request to the judge carries an example whole, so only a short row can be one. */
const LONGEST_EXAMPLE = 1500;
const LONGEST_TEXT = 700;
const LONGEST_NOTE = 500;

/** A labelled row, with what the judge made of it. */
export interface Case {
  id: string;
  line: number;
  content: RowContent;
  label: VerdictClass;
  note?: string;
  /** Absent in an estimate, which does not know it yet. */
  judged?: { verdict: VerdictClass; reason: string };
}

const VERDICTS: Record<VerdictClass, string> = {
  pass: "pass",
  fail: "fail",
  a: "answer A is better",
  b: "answer B is better",
  tie: "a tie",
};

export function isDisagreement({ label, judged }: Case): boolean {
  return judged?.verdict !== label;
}

/** The row's own texts, whole, by the names of their blocks. */
export function rowTexts(content: RowContent, settings: JudgingSettings): [string, string][] {
  const outcome = { status: "skipped", reason: "" } as const;
  const { answer, rival } = explainRow({ content, outcome }, settings);
  const { chat, steps = [], contexts = [], rubric = [] } = content;
  const texts: [string, string | false | undefined][] = [
    [chat ? "CHAT" : "INPUT", inputText(content)],
    ["CONTEXT", contexts.join("\n\n")],
    ["REFERENCE", referencesOf(content).join("\n\n")],
    ["RUBRIC", rubric.map(({ text }) => text).join("\n")],
    ["STEPS", steps.length > 0 && turnText({ steps })],
    ["ANSWER A", rival && (rival.text || "(empty)")],
    [rival ? "ANSWER B" : "ANSWER", (chat ? allSaid(content) : answer) || "(empty)"],
  ];
  return texts.filter((entry): entry is [string, string] => Boolean(entry[1]));
}

export function caseBlocks(one: Case, name: string, settings: JudgingSettings): [string, string][] {
  const { content, label, note, judged } = one;
  const verdicts = [
    `The author's verdict: ${VERDICTS[label]}.`,
    note && `The author's note: ${shortened(note, LONGEST_NOTE)}`,
    isDisagreement(one) ? "The judge was WRONG." : "The judge was right.",
    judged &&
      isDisagreement(one) &&
      `It said: ${VERDICTS[judged.verdict]}. Its reason: ${shortened(judged.reason, LONGEST_NOTE)}`,
  ];
  const forbidden = forbiddenIn(one, settings);
  // What the writer reads may end up in a file that is committed.
  const shown = (text: string): string =>
    shortened(masked(shortened(text, 20 * LONGEST_TEXT), forbidden), LONGEST_TEXT);
  return [
    ...rowTexts(content, settings).map(([part, text]): [string, string] => [
      `${name} ${part}`,
      shown(text),
    ]),
    [`${name} VERDICTS`, verdicts.filter(Boolean).join("\n")],
  ];
}

/** Keeps both ends, as a fault is as often in an answer's last line as in its first. */
export function shortened(text: string, length: number): string {
  if (text.length <= length) return text;
  const start = text.slice(0, length / 2).replace(/[\ud800-\udbff]$/, "");
  return `${start} […] ${text.slice(-length / 2).replace(/^[\udc00-\udfff]/, "")}`;
}

/** Undefined for a row that an example could not show whole, or that holds a secret. */
export function exampleOf(one: Case, settings: JudgingSettings): WorkedExample | undefined {
  const { content, label: verdict, note } = one;
  const { output, output_a, output_b, outputs, steps, chat, rubric } = content;
  // A rendered prompt would not be known as this row's once the prompt is edited.
  const input = (content.ownInput ?? inputText(content)).trim();
  if (input === "" || (outputs ?? steps ?? chat ?? rubric) || imagesIn(content.input).length > 0)
    return undefined;
  const answers = verdict === "pass" || verdict === "fail" ? { output } : { output_a, output_b };
  if (Object.values(answers).includes(undefined)) return undefined;
  const contexts = (content.contexts ?? []).map((text) => text.trim()).filter(Boolean);
  const [reference] = referencesOf(content);
  const whole = [input, ...contexts, reference, ...Object.values(answers), note].join("\n");
  if (whole.length > LONGEST_EXAMPLE || masked(whole, forbiddenIn(one, settings)) !== whole)
    return undefined;
  return {
    input,
    ...(contexts.length > 0 && { contexts }),
    ...(reference && { reference: reference.trim() }),
    ...answers,
    verdict,
    ...(note?.trim() && { reason: note.trim() }),
  };
}

// A row's question, answer and reason, for every place that shows them.

import { rightOrWrong } from "../classify/wording";
import type { RowContent } from "../datasets/row";
import { withImagesNamed } from "../images/image";
import type { NamedAnswer } from "../judging/mode";
import { allSaid, turnsOf, turnText } from "../modes/conversation/turns";
import { MODES, readerOf, statementsIn } from "../modes/modes";
import { describeCandidate } from "../modes/ranking/wording";
import { describeMet, withUnmetReasons } from "../modes/rubric/wording";
import { NO_VALUE } from "../reports/document";
import { questionOf } from "../runs/row-summary";
import type { RowRecord } from "../runs/run";
import type { Verdict } from "../runs/verdict";
import type { RowSummary } from "../runs/view";
import { formatRowScore, WINNER_TITLES } from "../runs/wording";
import type { Scale } from "../scale";
import type { JudgingSettings } from "../suite/settings";

/** Whole texts, which each place shortens as it needs. */
export interface RowExplanation {
  /** Of chat messages, the user's turn that `answer` replies to. */
  question: string;
  /**
   * The answer under test: B of a pair, a ranking's candidate, a chat's turn at fault, or the
   * calls of an agent that said nothing. Absent where the row never got one.
   */
  answer?: string;
  /** What to call the answer: "Answer", "Answer B", "Turn 4" or the name of a ranking's output. */
  answerTitle: string;
  /** In a pair, answer A. */
  rival?: Required<NamedAnswer>;
  /** Why the row has its verdict, or why it has none. Empty where the judge gave no reason. */
  reason: string;
}

export const ANSWER_TITLE = "Answer";

type Judged = Pick<RowRecord, "content" | "outcome" | "checks">;

export function explainRow(record: Judged, settings: JudgingSettings): RowExplanation {
  const { content, outcome } = record;
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  const told = {
    question: questionOf(content),
    answerTitle: ANSWER_TITLE,
    reason: reasonOf(record),
  };
  if (content.chat) return { ...told, ...chatExchange(content, verdict) };

  const answer = outputUnderTest(content, settings);
  if (MODES[settings.mode].verdictKind === "winner" && content.output_a !== undefined) {
    const rival = { name: "Answer A", text: content.output_a };
    return { ...told, answer, answerTitle: "Answer B", rival };
  }
  if (verdict?.place) return { ...told, answer, answerTitle: verdict.place.candidate };
  const { steps = [] } = content;
  return { ...told, answer: !answer && steps.length > 0 ? turnText({ steps }) : answer };
}

/** The row's `output`, B of a pair, or a ranking's candidate. */
export function outputUnderTest(
  content: RowContent,
  settings: JudgingSettings,
): string | undefined {
  const slot = MODES[settings.mode].answers?.(settings).slot("b");
  if (!slot) return content.output;
  return (content.outputs ?? content.output_b) === undefined ? undefined : slot.read(content);
}

/** The turn at fault with the question before it; where there is none, all that was answered. */
function chatExchange(content: RowContent, verdict: Verdict | undefined): Partial<RowExplanation> {
  const findings = verdict?.findings;
  const number = findings && readerOf(findings)?.turnAtFault?.(findings);
  const turns = turnsOf(content);
  const at = number === undefined ? -1 : turns.findIndex((turn) => turn.number === number);
  const blamed = turns[at];
  if (!blamed) return { answer: allSaid(content) || undefined };
  const asked = turns.slice(0, at).findLast(({ speaker }) => speaker === "user")?.said;
  return {
    ...(asked && { question: withImagesNamed(asked) }),
    answer: turnText(blamed),
    answerTitle: `Turn ${number}`,
  };
}

/** What best explains a row: its error, a failed check, its findings, or its weakest criterion. */
export function reasonOf({ outcome, checks = [] }: Omit<Judged, "content">): string {
  if (outcome.status === "error") return outcome.error.message;
  if (outcome.status !== "scored") return outcome.reason;
  const { verdict } = outcome;
  const { criteria, feedback = "", findings } = verdict;
  if (feedback !== "" && checks.some(({ pass }) => !pass)) return feedback;

  const statements = statementsIn(verdict);
  if (statements) return withUnmetReasons(feedback, statements) || describeMet(statements);
  // A mode with findings sums them up in its feedback.
  if (findings && feedback !== "") return feedback;
  const [weakest] = Object.entries(criteria).sort(([, one], [, other]) => one.score - other.score);
  return weakest?.[1].reason.trim() ? `${weakest[0]}: ${weakest[1].reason}` : feedback;
}

/** A row's verdict in a word or a figure. */
export function describeRowResult(
  { place, winner, score, classes }: RowSummary,
  scale: Scale,
): string {
  if (classes) return rightOrWrong(classes);
  if (place) return describeCandidate(place);
  if (winner) return WINNER_TITLES[winner];
  return score === null ? NO_VALUE : formatRowScore(score, scale);
}

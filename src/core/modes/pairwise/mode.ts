import type { RowContent } from "../../datasets/row";
import { criteriaReplyFormat } from "../../judging/criteria-reply";
import { guessScore } from "../../judging/heuristic";
import {
  backgroundBlocks,
  type Block,
  gradingPrompt,
  questionBuilder,
} from "../../judging/messages";
import {
  defineMode,
  type Judging,
  type ModeSummary,
  type Question,
  slotAt,
} from "../../judging/mode";
import { answerField, COMMON_FIELDS, textField } from "../../judging/request-fields";
import { type CommonSettings, perCriterion } from "../../judging/settings";
import type { Winner } from "../../runs/verdict";
import { type PairReply, pairwiseVerdict } from "./verdict";

/** All of it is needed to read the reply, so it also follows an author's own prompt. */
const TASK =
  'Two answers were given to the same INPUT. Score both: "a" is the score of ANSWER A, and "b" ' +
  "that of ANSWER B. Their order is arbitrary and must not sway you; answers of equal merit get " +
  'equal scores. In your reasons always call them "Answer A" and "Answer B", never the first or ' +
  "the second. Any REFERENCE is an answer known to be right, and any CONTEXT is what their " +
  "authors had to work from.";

function prepare(settings: CommonSettings): Judging<PairReply> {
  const format = criteriaReplyFormat(settings.criteria, ["a", "b"]);
  const ask = questionBuilder(
    settings,
    gradingPrompt({ task: TASK, legend: TASK }, settings, ["a", "b"]),
  );

  function question(title: string, row: RowContent, first = "", second = ""): Question<PairReply> {
    const blocks: Block[] = [
      ...backgroundBlocks(row, true),
      ["ANSWER A", first],
      ["ANSWER B", second],
    ];
    const heuristicReply = (): PairReply => ({
      criteria: perCriterion(settings.criteria, (criterion) => {
        const a = guessScore(row, first, criterion);
        const b = guessScore(row, second, criterion);
        const reason = `Offline heuristic: Answer A ${a.reason}; Answer B ${b.reason}.`;
        return { reason, a: a.score, b: b.score };
      }),
    });
    return ask({ title, row, blocks, format, heuristicReply });
  }

  return {
    questions(row) {
      const asGiven = question("A shown first", row, row.output_a, row.output_b);
      if (!settings.bothOrders) return [asGiven];
      return [asGiven, question("B shown first", row, row.output_b, row.output_a)];
    },
    candidate: (row) => row.output_b,
    verdict: (row, samples) => pairwiseVerdict(row, samples, settings),
  };
}

function summarise(scored: { winner?: Winner }[]): ModeSummary {
  const wins = { a: 0, b: 0, tie: 0 };
  for (const { winner } of scored) if (winner) wins[winner]++;
  return { wins };
}

export const pairwise = defineMode({
  name: "pairwise",
  promptVersion: 1,
  verdictKind: "winner",
  rows: {
    priority: 40,
    suits: (row) => row.output_a !== undefined && row.output_b !== undefined,
    requires: ["input", "output_a", "output_b"],
    requestFields: {
      ...COMMON_FIELDS,
      output_a: answerField,
      output_b: answerField,
      model_a: textField.optional(),
      model_b: textField.optional(),
    },
  },
  criteria: { kind: "grades", defaults: ["helpfulness"] },
  prepare,
  answers: () => ({
    slot: (side) => ({ side, ...slotAt(`output_${side}`) }),
    rivals: (row) => [row.output_a],
  }),
  summarise,
});

import type { RowContent } from "../../datasets/row";
import { criteriaReplyFormat } from "../../judging/criteria-reply";
import { guessScore } from "../../judging/heuristic";
import { backgroundBlocks, systemPrompt, userPrompt } from "../../judging/messages";
import type { Judging, Mode, Question } from "../../judging/mode";
import { perCriterion } from "../../judging/scoring";
import type { JudgingSettings } from "../../suite/settings";
import { type PairReply, pairwiseVerdict } from "./verdict";

const TASK =
  'Two answers were given to the same INPUT. Score both: "a" is the score of ANSWER A, and "b" ' +
  "that of ANSWER B. Their order is arbitrary and must not sway you; answers of equal merit get " +
  'equal scores. In your reasons always call them "Answer A" and "Answer B", never the first or ' +
  "the second. Any REFERENCE is an answer known to be right, and any CONTEXT is what their " +
  "authors had to work from.";

function prepare(settings: JudgingSettings): Judging<PairReply> {
  const format = criteriaReplyFormat(settings.criteria, ["a", "b"]);
  const system = systemPrompt(settings, { task: TASK, scoreKeys: ["a", "b"] });

  function question(title: string, row: RowContent, first = "", second = ""): Question<PairReply> {
    const user = userPrompt([
      ...backgroundBlocks(row, true),
      ["ANSWER A", first],
      ["ANSWER B", second],
    ]);
    const messages = [
      { role: "system" as const, content: system },
      { role: "user" as const, content: user },
    ];
    const heuristicReply = (): PairReply => ({
      criteria: perCriterion(settings.criteria, (criterion) => {
        const a = guessScore(row, first, criterion);
        const b = guessScore(row, second, criterion);
        const reason = `Offline heuristic: Answer A ${a.reason}; Answer B ${b.reason}.`;
        return { reason, a: a.score, b: b.score };
      }),
    });
    return { title, request: { messages, schema: format.schema }, format, heuristicReply };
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

export const pairwise: Mode = {
  name: "pairwise",
  promptVersion: 1,
  defaultCriteria: ["helpfulness"],
  requires: ["input", "output_a", "output_b"],
  suits: (row) => row.output_a !== undefined && row.output_b !== undefined,
  prepare,
};

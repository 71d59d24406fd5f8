import { answerBlock, backgroundBlocks } from "../../judging/messages";
import { defineMode } from "../../judging/mode";
import { judgeSingleAnswer } from "../../judging/single-answer";

const TASK =
  "Score the ANSWER that was given to the INPUT. Any CONTEXT is what its author had to work from.";

export const pointwise = defineMode({
  name: "pointwise",
  promptVersion: 1,
  verdictKind: "score",
  rows: { priority: 0, suits: () => true, requires: ["input", "output"] },
  criteria: { kind: "grades", defaults: ["helpfulness"] },
  prepare: (settings) =>
    judgeSingleAnswer(settings, {
      task: TASK,
      blocks: (row) => [...backgroundBlocks(row, false), answerBlock(row)],
    }),
});

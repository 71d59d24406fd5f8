import { answerBlock, backgroundBlocks } from "../../judging/messages";
import { defineMode } from "../../judging/mode";
import { judgeSingleAnswer } from "../../judging/single-answer";

const CONTEXT = "Any CONTEXT is what its author had to work from.";

const TASK = {
  task: `Score the ANSWER that was given to the INPUT. ${CONTEXT}`,
  legend: `What you judge is the ANSWER that was given to the INPUT. ${CONTEXT}`,
};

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

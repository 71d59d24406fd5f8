import type { Mode } from "../../judging/mode";
import { judgeSingleAnswer } from "../../judging/single-answer";

const TASK =
  "Score the ANSWER that was given to the INPUT. Any CONTEXT is what its author had to work from.";

export const pointwise: Mode = {
  name: "pointwise",
  promptVersion: 1,
  defaultCriteria: ["helpfulness"],
  requires: ["input", "output"],
  suits: () => true,
  prepare: (settings) => judgeSingleAnswer(settings, { task: TASK, withReferences: false }),
};

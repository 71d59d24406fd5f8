import { referencesOf } from "../datasets/row";
import type { Mode } from "./mode";
import { judgeSingleAnswer } from "./single-answer";

const TASK =
  "Score the ANSWER that was given to the INPUT. A REFERENCE is an answer known to be right: " +
  "compare substance, not wording. Where there are several, agreeing with any one is enough; " +
  "where there is none, rely on your own knowledge. Any CONTEXT is what the answer's author " +
  "had to work from.";

export const reference: Mode = {
  name: "reference",
  promptVersion: 1,
  defaultCriteria: ["correctness", "completeness"],
  requires: ["input", "output"],
  suits: (row) => referencesOf(row).length > 0,
  prepare: (settings) => judgeSingleAnswer(settings, { task: TASK, withReferences: true }),
};

import * as z from "zod";
import type { Statement } from "../datasets/row";
import { text, yesOrNo } from "./value-schemas";

const statement = z.strictObject({
  id: text.optional().describe("A short name. A row's statement with this id takes its place."),
  text: text.describe("What is true of a good answer."),
});

export const rubricKeys = {
  rubric: z
    .array(z.union([text, statement]), "must be a list of statements")
    .optional()
    .describe("Yes-or-no statements that are true of a good answer."),
  stopWhenSettled: yesOrNo
    .optional()
    .describe("In rubric, draw no more samples once every majority is settled. Default: false."),
};

export interface RubricSettings {
  /** The suite's own statements. */
  rubric?: Statement[];
  stopWhenSettled?: boolean;
}

export function rubricSettings(suite: z.infer<z.ZodObject<typeof rubricKeys>>): RubricSettings {
  return { stopWhenSettled: suite.stopWhenSettled };
}

import * as z from "zod";
import type { Statement } from "../../datasets/row";
import { text, yesOrNo } from "../../suite/value-schemas";
import { findRepeatedId, STATEMENT_ID, STATEMENT_ID_RULE } from "./statements";

const statement = z.strictObject({
  id: z
    .union([text, z.int()], "must be a short name")
    .refine((id) => STATEMENT_ID.test(String(id)), STATEMENT_ID_RULE)
    .optional()
    .describe("A short name. A row's statement with this id takes its place."),
  text: text.describe("What is true of a good answer."),
  allowNotApplicable: yesOrNo
    .optional()
    .describe(
      "The judge may say that it does not apply to a row. Default: true with promptVersion: 2.",
    ),
});

const entry = z.union([text, statement], "must be a sentence, or a map with a text");

function toStatement(given: z.infer<typeof entry>): Statement {
  if (typeof given === "string") return { text: given };
  return { ...given, id: given.id?.toString() };
}

export const rubricKeys = {
  rubric: z
    .array(entry, "must be a list of statements, such as [Names the price]")
    .min(1, "must hold at least one statement")
    .superRefine((entries, context) => {
      const index = findRepeatedId(entries.map(toStatement));
      if (index < 0) return;
      const message = "is the id of an earlier statement too. Rename one of them";
      context.addIssue({ code: "custom", path: [index, "id"], message });
    })
    .optional()
    .describe("Yes-or-no statements that are true of a good answer. A row may add its own."),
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
  return { rubric: suite.rubric?.map(toStatement), stopWhenSettled: suite.stopWhenSettled };
}

// The keys by which an author makes the judge their own.

import * as z from "zod";
import { LATEST_PROMPTS } from "./prompt-version";
import { text } from "./value-schemas";

export const MAX_EXAMPLES = 50;

const VERDICT = "must be pass, fail or a score, or for two answers a, b or tie";

const answer = z.string("must be text. Put it in quotes");

const example = z
  .strictObject(
    {
      input: text.describe("What was asked. A row with this input is not shown the example."),
      contexts: z
        .array(text, "must be a list of passages")
        .optional()
        .describe("What the answer's author had to work from."),
      reference: text.optional().describe("An answer known to be right."),
      output: answer.optional().describe("The answer."),
      output_a: answer.optional().describe("The first of two answers."),
      output_b: answer.optional().describe("The second of two answers."),
      verdict: z
        .union([z.enum(["pass", "fail", "a", "b", "tie"], VERDICT), z.number()], VERDICT)
        .describe("Your verdict: pass, fail or a score, or for two answers a, b or tie."),
      reason: text.optional().describe("Why that is the right verdict."),
    },
    "must be a map with an input, an output and a verdict",
  )
  .superRefine(({ output, output_a, output_b, verdict }, context) => {
    const namesWinner = verdict === "a" || verdict === "b" || verdict === "tie";
    const given = [output, output_a, output_b].map((one) => one !== undefined).join();
    if (given === (namesWinner ? "false,true,true" : "true,false,false")) return;
    const needed = namesWinner ? "output_a and output_b, and no output" : "one answer, as output";
    context.addIssue({ code: "custom", message: `has the verdict ${verdict}, so needs ${needed}` });
  });

export const EXAMPLE_KEYS = Object.keys(example.shape);

export const examplesSchema = z
  .array(example, "must be a list of maps, each with an input, an output and a verdict")
  .max(MAX_EXAMPLES, `must hold at most ${MAX_EXAMPLES}, as every request carries them all`);

const path = text.refine(
  (name) => !/\n|\{\{/.test(name) && name.length <= 250,
  "must be the path of a file. Move this text to a file, and name that",
);

export const judgeKeys = {
  promptVersion: z
    .literal([1, LATEST_PROMPTS], "must be 1 or 2. A later version needs a newer JudgeLens")
    .optional()
    .describe(
      "Which built-in prompts the judge gets. 2 is better. Default: 1, or 2 with judgePrompt.",
    ),
  judgePrompt: path
    .optional()
    .describe(
      "A file that tells the judge how to judge, in place of the built-in task and advice.",
    ),
  purpose: text
    .optional()
    .describe("What the assistant under test is for, as text or as file://PATH."),
  language: text
    .regex(/^.{0,60}$/, "must be the name of a language, such as German")
    .optional()
    .describe("The language of the judge's reasons, such as German."),
  examples: examplesSchema
    .optional()
    .describe("Answers with your own verdicts, which show the judge where you draw the line."),
  guidelines: path
    .optional()
    .describe("The file of what the judge has been taught, such as NAME.guidelines.yaml."),
};

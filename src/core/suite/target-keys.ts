import * as z from "zod";
import { model } from "./model-schemas";
import { text, wholeNumber, yesOrNo } from "./value-schemas";

const modelTarget = model.extend({
  maxTokens: wholeNumber(1, 1_000_000).optional().describe("The longest output."),
});

const target = z.union([text, modelTarget], "must be PROVIDER:MODEL, or a map with a model");

export type TargetEntry = z.infer<typeof target>;

export const targetKeys = {
  prompt: z
    .union([text, z.array(text).min(1, "must name a file")], "must be a path, or a list of them")
    .optional()
    .describe("The prompt file under test, from this file. Several run side by side."),
  target: z
    .union([target, z.array(target).min(1, "must name a target")], "must be a target, or a list")
    .optional()
    .describe("What makes the outputs. Several run side by side."),
  task: text.optional().describe("What the answers are meant to do, for the judge to know."),
  showPrompt: yesOrNo
    .optional()
    .describe("Show the judge the rendered prompt in place of the row's input. Default: false."),
};

// The parts from which a mode says what a row looks like in a request to the REST service.

import * as z from "zod";

export const textField = z.string("must be text");
export const listField = z.array(z.unknown(), "must be a list");
export const answerField = z
  .unknown()
  .refine((value) => value !== undefined && value !== null, "is missing")
  .describe("Text, or any JSON.");

export const COMMON_FIELDS = {
  id: textField.optional(),
  input: z.union([textField, listField], "must be text, or a list of chat messages"),
  reference: answerField.optional().describe("A good answer, or a list of them."),
  contexts: listField.optional().describe("The passages that were retrieved."),
  label: answerField.optional().describe("A person's verdict."),
  tags: z.array(textField, "must be a list of texts").optional(),
};

export const ONE_ANSWER_FIELDS = {
  ...COMMON_FIELDS,
  output: answerField,
  model: textField.optional(),
};

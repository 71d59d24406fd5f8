// NAME.guidelines.yaml: what a judge has been taught. Authors read it, and may edit it.

import * as z from "zod";
import { examplesSchema } from "./judge-keys";
import { text } from "./value-schemas";

export const GUIDELINES_VERSION = 1;

const guideline = z.strictObject(
  {
    text,
    /** The ids of the rows that it came from. The judge is not told them. */
    rows: z.array(z.union([text, z.number()]), "must be a list of row ids").optional(),
  },
  "must be a map with a text, as in - text: A refusal passes if it says why",
);

export const guidelinesSchema = z.strictObject(
  {
    version: z.literal(
      GUIDELINES_VERSION,
      `must be ${GUIDELINES_VERSION}. A later version needs a newer JudgeLens`,
    ),
    guidelines: z.array(guideline, "must be a list").nullish(),
    examples: examplesSchema.nullish(),
  },
  "must be a map with a version and guidelines",
);

export type GuidelinesFile = z.infer<typeof guidelinesSchema>;

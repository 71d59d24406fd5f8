import * as z from "zod";
import type { SuiteRules } from "../../judging/mode";
import { text } from "../../suite/value-schemas";

const rankingSchema = z.strictObject({
  method: z
    .enum(["round-robin", "pointwise"], "must be round-robin or pointwise")
    .optional()
    .describe(
      "round-robin has the judge compare every pair of outputs. pointwise has it score each " +
        "output alone, in far fewer calls. Default: round-robin.",
    ),
  // A list of outputs is named 1, 2, 3, which YAML reads as numbers.
  candidate: z
    .preprocess((name) => (typeof name === "number" ? String(name) : name), text)
    .optional()
    .describe("The name of the output whose result is a row's score. Default: the row's last."),
});

export interface RankingSettings {
  ranking?: z.infer<typeof rankingSchema>;
}

const keys = { ranking: rankingSchema.optional().describe("How a row's outputs are ranked.") };

export const rankingSuite: SuiteRules<typeof keys, RankingSettings> = {
  keys,
  settings: ({ ranking }) => ({ ranking }),
};

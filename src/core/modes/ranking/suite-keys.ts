import * as z from "zod";
import { text } from "../../suite/value-schemas";

export const rankingSchema = z.strictObject({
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

export type RankingSettings = z.infer<typeof rankingSchema>;

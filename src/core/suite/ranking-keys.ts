import * as z from "zod";
import { text } from "./value-schemas";

export const rankingSchema = z.strictObject({
  method: z.enum(["round-robin", "pointwise"]).optional(),
  candidate: text.optional(),
});

export type RankingSettings = z.infer<typeof rankingSchema>;

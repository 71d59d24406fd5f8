import * as z from "zod";
import type { Check } from "./check";

/** One entry of a suite's `checks`, as an author writes it. */
export const checkEntrySchema = z.never();

export function toCheck(entry: z.infer<typeof checkEntrySchema>): Check {
  return entry;
}

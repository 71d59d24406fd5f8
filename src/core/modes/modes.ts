import { inputText, type RowContent } from "../datasets/row";
import type { ModeName } from "../suite/settings";
import { quoteAll } from "../text";
import type { Mode } from "./mode";
import { pairwise } from "./pairwise";
import { pointwise } from "./pointwise";
import { reference } from "./reference";

/** In the order in which they are tried for a dataset that names none. */
export const MODES: Record<ModeName, Mode> = { pairwise, reference, pointwise };

/** An empty answer is still an answer, but a blank input is missing. */
export function missingFields(row: RowContent, mode: Mode): string[] {
  return mode.requires.filter((field) =>
    field === "input" ? inputText(row).trim() === "" : row[field] === undefined,
  );
}

/** Why a row cannot be judged in a mode, if it cannot. */
export function misfit(row: RowContent, mode: Mode): string | undefined {
  const missing = missingFields(row, mode);
  if (missing.length === 0) return undefined;
  if (row.steps && missing.includes("output")) {
    return `This row has steps but no final answer, which ${mode.name} judging needs as "output".`;
  }
  const them = missing.length === 1 ? "it" : "them";
  return `This row has no ${quoteAll(missing)}, which ${mode.name} judging needs. Add ${them}.`;
}

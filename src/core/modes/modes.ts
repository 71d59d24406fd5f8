import { inputText, type RowContent } from "../datasets/row";
import type { Mode, SuiteHints } from "../judging/mode";
import type { ModeName } from "../suite/settings";
import { quoteAll } from "../text";
import { agent } from "./agent/mode";
import { pairwise } from "./pairwise/mode";
import { pointwise } from "./pointwise/mode";
import { rag } from "./rag/mode";
import { ranking } from "./ranking/mode";
import { reference } from "./reference/mode";
import { rubric } from "./rubric/mode";

/** In the order in which they are tried for a dataset that names none. */
export const MODES: Record<ModeName, Mode> = {
  agent,
  ranking,
  pairwise,
  rag,
  rubric,
  reference,
  pointwise,
};

/** An empty answer is still an answer, but a blank input is missing. */
function missingFields(row: RowContent, mode: Mode, { unjudged }: SuiteHints): string[] {
  return mode.requires.filter((field) =>
    field === "input" ? !unjudged && inputText(row).trim() === "" : row[field] === undefined,
  );
}

export function fits(row: RowContent, mode: Mode, suite: SuiteHints): boolean {
  return missingFields(row, mode, suite).length === 0 && !mode.objection?.(row, suite);
}

/** Why a row cannot be judged in a mode, if it cannot. */
export function misfit(row: RowContent, mode: Mode, suite: SuiteHints): string | undefined {
  const missing = missingFields(row, mode, suite);
  if (missing.length === 0) return mode.objection?.(row, suite);
  if (row.steps && missing.includes("output")) {
    return (
      `This row has steps but no final answer, which ${mode.name} judging needs as "output". ` +
      "To judge the steps, use the agent mode."
    );
  }
  const them = missing.length === 1 ? "it" : "them";
  const hasOnlyChecks = row.checks && !row.rubric && row.output !== undefined;
  const otherCure =
    hasOnlyChecks && missing.join() === "input"
      ? " To run its checks alone, put judge: none in the suite."
      : "";
  return `This row has no ${quoteAll(missing)}, which ${mode.name} judging needs. Add ${them}.${otherCure}`;
}

// Whether a row can be judged in a mode.

import { inputText, type RowContent } from "../datasets/row";
import { CHAT_OFFER } from "../modes/conversation/offer";
import { holdsSeveralTurns } from "../modes/conversation/turns";
import { quoteAll } from "../text";
import type { Hints, Mode } from "./mode";

/** An empty answer is still an answer, but a blank input is missing. */
function missingFields(row: RowContent, mode: Mode, { unjudged }: Hints): string[] {
  return mode.rows.requires.filter((field) =>
    field === "input" ? !unjudged && inputText(row).trim() === "" : row[field] === undefined,
  );
}

export function fits(row: RowContent, mode: Mode, suite: Hints): boolean {
  return missingFields(row, mode, suite).length === 0 && !mode.rows.objection?.(row, suite);
}

/** Why a row cannot be judged in a mode, if it cannot. */
export function misfit(row: RowContent, mode: Mode, suite: Hints): string | undefined {
  const missing = missingFields(row, mode, suite);
  if (missing.length === 0) return mode.rows.objection?.(row, suite);
  if (row.steps && missing.includes("output")) {
    return (
      `This row has steps but no final answer, which ${mode.name} judging needs as "output". ` +
      "To judge the steps, use the agent mode."
    );
  }
  if (missing.join() === "output" && holdsSeveralTurns(row)) {
    return `This chat ends on the user's turn, so it has no "output", which ${mode.name} judging needs. ${CHAT_OFFER}`;
  }
  const them = missing.length === 1 ? "it" : "them";
  const hasOnlyChecks = row.checks && !row.rubric && row.output !== undefined;
  const otherCure =
    hasOnlyChecks && missing.join() === "input"
      ? " To run its checks alone, put judge: none in the suite."
      : "";
  return `This row has no ${quoteAll(missing)}, which ${mode.name} judging needs. Add ${them}.${otherCure}`;
}

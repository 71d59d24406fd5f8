import type { Mode } from "../modes/mode";
import { misfit } from "../modes/modes";
import type { Problem } from "../problem";
import { excerpt } from "../text";
import type { DatasetEntry } from "./row";

export function problemsOf(entry: DatasetEntry, mode: Mode): Problem[] {
  const { line } = entry;
  if (entry.kind === "broken") {
    return [{ line, column: entry.column, severity: "error", message: entry.message }];
  }
  const problems: Problem[] = [];
  const unfit = misfit(entry.content, mode);
  if (unfit) problems.push({ line, severity: "error", message: unfit });
  if (entry.repeatedId !== undefined) {
    const message =
      `An earlier row also has the id "${excerpt(entry.repeatedId, 60)}". ` +
      "Give each row its own, so that its results follow it.";
    problems.push({ line, severity: "warning", message });
  }
  return problems;
}

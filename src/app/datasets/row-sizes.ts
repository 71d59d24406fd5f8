import type { DatasetEntry } from "../../core/datasets/row";
import type { ListedMode } from "../../core/modes/modes";
import type { Problem } from "../../core/problem";
import { mergedSuite, resolveSettings, type SuiteLayers } from "../../core/suite/resolve";
import { overAnyLimit } from "../../engine/rows/heavy-work";

/** Finds the rows that a run under these settings would refuse as too large. */
export function sizeChecker(
  layers: SuiteLayers,
  mode: ListedMode,
): (entry: DatasetEntry) => Problem[] {
  const { settings } = resolveSettings(layers, mode);
  const rules = { settings, judging: mode.prepare(settings) };
  const { prompt, target } = mergedSuite(layers);
  // What a target makes takes the place of what is stored.
  const replaced = (prompt ?? target) !== undefined && { output: undefined, steps: undefined };
  return (entry) => {
    const error = entry.kind === "row" && overAnyLimit({ ...entry.content, ...replaced }, rules);
    return error ? [{ line: entry.line, severity: "error", message: error.message }] : [];
  };
}

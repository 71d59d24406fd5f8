import { inputsDiffer } from "../datasets/match-rows";
import { describeLines, plural } from "../runs/wording";
import type { Evidence, RowPair } from "./evidence";

/** A score can rise because the question got easier, and that is no merit of the answers. */
export function describeChangedInputs({ run }: Evidence, pairs: RowPair[]): string | undefined {
  const lines = pairs.flatMap(({ row, old }) => {
    if (!old) return [];
    // An older baseline has only `hash`. Where a target makes the outputs, that is of the inputs.
    const byHash = run.header.subject !== undefined && old.hash !== row.hash;
    return (old.inputHash === undefined ? byHash : inputsDiffer(old, row)) ? row.line : [];
  });
  if (lines.length === 0) return undefined;
  return (
    `The inputs of ${plural(lines.length, "row")} have changed since the baseline ` +
    `(${describeLines(lines)}), so the old and the new scores answer different questions. ` +
    "If that is intended, set the baseline again."
  );
}

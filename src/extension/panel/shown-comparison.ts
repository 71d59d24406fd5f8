import type { Comparison } from "../../core/compare/comparison";
import { describeUnpaired } from "../../core/compare/wording";
import type { RunHeader } from "../../core/runs/run";
import { comparisonModel } from "../../core/view-models/comparison";
import type { ShownComparison, UnpairedGroup } from "../../protocol/comparison";

const MOST_MOVED = 50;
const MOST_TAGS = 100;
const MOST_UNPAIRED = 20;

export function shownComparison(
  comparison: Comparison,
  base: RunHeader,
  next: RunHeader,
): ShownComparison {
  const { moved, tags, unpaired } = comparison;
  return {
    model: comparisonModel({ ...comparison, tags: tags.slice(0, MOST_TAGS) }, next.settings),
    base,
    moved: moved.slice(0, MOST_MOVED),
    movedRows: moved.length,
    tags: tags.length,
    unpaired: byReason(unpaired),
  };
}

function byReason(unpaired: Comparison["unpaired"]): UnpairedGroup[] {
  const groups = new Map<string, UnpairedGroup>();
  for (const row of unpaired) {
    const why = describeUnpaired(row);
    const group = groups.get(why) ?? { why, count: 0, rows: [] };
    groups.set(why, group);
    if (++group.count <= MOST_UNPAIRED) group.rows.push(row);
  }
  return [...groups.values()];
}

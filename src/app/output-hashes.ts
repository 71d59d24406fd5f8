import { outputHash } from "../core/calibration/label-lines";
import type { RowBrief } from "../core/runs/view";
import type { RunView } from "./run-view";

/** A re-judge replaces the row's brief, and so drops its entry. */
const known = new WeakMap<RowBrief, string>();

/** The hash of the output that the run judged. It is read from the journal once. */
export async function outputHashOf(view: RunView, row: RowBrief): Promise<string | undefined> {
  const cached = known.get(row);
  if (cached !== undefined) return cached;
  const detail = await view.detail(row.id);
  if (!detail) return undefined;
  const hash = outputHash(detail.records[0].content);
  known.set(detail.brief, hash);
  return hash;
}

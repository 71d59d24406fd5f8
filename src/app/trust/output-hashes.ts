import type { RowSummary } from "../../core/runs/view";
import { outputHash } from "../../core/trust/calibration/label-lines";
import type { RunView } from "../run/run-view";

/** A re-judge replaces the row's summary, and so drops its entry. */
const known = new WeakMap<RowSummary, string>();

/** The hash of the output that the run judged. It is read from the journal once. */
export async function outputHashOf(view: RunView, row: RowSummary): Promise<string | undefined> {
  const cached = known.get(row);
  if (cached !== undefined) return cached;
  const detail = await view.detail(row.id);
  if (!detail) return undefined;
  const hash = outputHash(detail.records[0].content);
  known.set(detail.summary, hash);
  return hash;
}

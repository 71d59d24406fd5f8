import type { RowContent } from "../../core/datasets/row";
import { withPartsNamed } from "../../core/datasets/row-images";
import type { RowSummary } from "../../core/runs/view";
import { outputHash } from "../../core/trust/calibration/label-lines";
import type { RunView } from "../run/run-view";

/** A re-judge replaces the row's summary, and so drops its entry. */
const known = new WeakMap<RowSummary, string>();
const former = new WeakMap<RowSummary, string>();

/** The hash of the output that the run judged. It is read from the journal once. */
export async function outputHashOf(view: RunView, row: RowSummary): Promise<string | undefined> {
  const cached = known.get(row);
  if (cached !== undefined) return cached;
  const detail = await view.detail(row.id);
  if (!detail) return undefined;
  const { content } = detail.records[0];
  const hash = outputHash(content);
  const earlier = formerHashOf(content);
  if (earlier !== undefined) former.set(row, earlier);
  known.set(detail.summary, hash);
  return hash;
}

/** For a row with images whose hash has been read: the one that older labels hold, which leaves them out. */
export function formerOutputHash(row: RowSummary): string | undefined {
  return former.get(row);
}

/** The same, from the content. Undefined for a row without images. */
export function formerHashOf(content: RowContent): string | undefined {
  const input = withPartsNamed(content.input);
  return input === content.input ? undefined : outputHash({ ...content, input });
}

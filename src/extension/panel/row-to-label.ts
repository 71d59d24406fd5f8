import type { Calibration, RunView } from "../../app";
import type { QueueName, RowToLabel } from "../../protocol/trust";

/** Even the unsure queue's reason is left out: in pairwise, it would tell of a tie. */
export async function rowToLabel(
  labels: Calibration,
  view: RunView,
  queue: QueueName,
): Promise<RowToLabel | null> {
  const { rows, left } = await labels.queue(queue, 1);
  const detail = rows[0] && (await view.detail(rows[0].id));
  if (!detail) return null;
  const { id, place } = detail.summary;
  const { label, model, model_a, model_b, ...content } = detail.records[0].content;
  return { id, content, candidate: place?.candidate, left };
}

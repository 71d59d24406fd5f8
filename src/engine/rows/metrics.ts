import { referencesOf, type RowContent } from "../../core/datasets/row";
import { candidateOf } from "../../core/judging/mode";
import type { Measured, Metrics } from "../../core/metrics/metrics";
import { overlapMetrics } from "../../core/metrics/overlap";
import type { RowContext } from "./context";

/** Nothing is added to the `custom` metrics in a row that lacks an answer or a reference. */
export async function measureRow(
  row: RowContent,
  { judging, similarity: meter }: RowContext,
  custom?: Metrics,
): Promise<Measured> {
  const references = referencesOf(row);
  const answer = candidateOf(row, judging);
  if (answer === undefined || references.length === 0) return { metrics: custom };
  const metrics = { ...overlapMetrics(answer, references), ...custom };
  if (!meter) return { metrics };
  const similarity = await meter.measure(answer, references);
  return typeof similarity === "number"
    ? { metrics: { ...metrics, similarity } }
    : { metrics, error: similarity };
}

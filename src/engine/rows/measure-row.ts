import { referencesOf, type RowContent } from "../../core/datasets/row";
import { candidateOf, type Judging } from "../../core/judging/mode";
import type { Measured, Metrics } from "../../core/metrics/metrics";
import { overlapMetrics } from "../../core/metrics/overlap";
import type { RowError } from "../../core/runs/verdict";
import type { Spending } from "../../core/spending/amounts";

export interface SimilarityMeter {
  /** To the nearest reference. The code `halted` means that the run stopped first. */
  measure(answer: string, references: string[]): Promise<number | RowError>;
  /** What has been spent since this was last asked. */
  takeSpending(): Spending | undefined;
}

/** Nothing is added to the `custom` metrics in a row that lacks an answer or a reference. */
export async function measureRow(
  row: RowContent,
  judging: Judging,
  meter: SimilarityMeter | undefined,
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

import type { RowError } from "../runs/verdict";

export const METRIC_NAMES = ["exactMatch", "tokenF1", "rouge1", "rougeL", "similarity"] as const;
export type MetricName = (typeof METRIC_NAMES)[number];

/** How near an answer is to its nearest reference. */
export type Metrics = Partial<Record<MetricName, number>>;

export const METRIC_TITLES: Record<MetricName, string> = {
  exactMatch: "Exact match",
  tokenF1: "Token F1",
  rouge1: "ROUGE-1",
  rougeL: "ROUGE-L",
  similarity: "Similarity",
};

export interface Measured {
  metrics?: Metrics;
  /** Why the similarity is missing. */
  error?: RowError;
}

/** The metrics that are present, in their usual order. */
export function titledMetrics<Value>(
  metrics: Partial<Record<MetricName, Value>>,
): [title: string, value: Value][] {
  return METRIC_NAMES.flatMap((name): [string, Value][] => {
    const value = metrics[name];
    return value === undefined ? [] : [[METRIC_TITLES[name], value]];
  });
}

export function formatMetric(value: number): string {
  return value.toFixed(2);
}

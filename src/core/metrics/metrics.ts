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

import type { RowError } from "../runs/verdict";

export const METRIC_NAMES = ["exactMatch", "tokenF1", "rouge1", "rougeL", "similarity"] as const;
type BuiltInMetric = (typeof METRIC_NAMES)[number];

/** `custom:NAME` is a metric that a program has registered. */
export type MetricName = BuiltInMetric | `custom:${string}`;

/** How near an answer is to its nearest reference. */
export type Metrics = Partial<Record<MetricName, number>>;

const METRIC_TITLES: Record<BuiltInMetric, string> = {
  exactMatch: "Exact match",
  tokenF1: "Token F1",
  rouge1: "ROUGE-1",
  rougeL: "ROUGE-L",
  similarity: "Similarity",
};

function isBuiltIn(name: string): name is BuiltInMetric {
  return Object.hasOwn(METRIC_TITLES, name);
}

export function metricTitle(name: MetricName): string {
  return isBuiltIn(name) ? METRIC_TITLES[name] : name;
}

/** The built-in metrics in their usual order, then the custom ones among `names`. */
export function allMetrics(names: readonly string[] = []): MetricName[] {
  const custom = names.filter((name): name is MetricName => name.startsWith("custom:"));
  return [...METRIC_NAMES, ...new Set(custom)];
}

export interface Measured {
  metrics?: Metrics;
  /** Why the similarity is missing. */
  error?: RowError;
}

/** The metrics that are present, in their usual order. */
export function titledMetrics<Value>(
  metrics: Partial<Record<MetricName, Value>>,
): [title: string, value: Value][] {
  return allMetrics(Object.keys(metrics)).flatMap((name): [string, Value][] => {
    const value = metrics[name];
    return value === undefined ? [] : [[metricTitle(name), value]];
  });
}

export function formatMetric(value: number): string {
  return value.toFixed(2);
}

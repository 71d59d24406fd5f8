// The target's latency and cost in words, for a row, a run, a list of variants and a comparison.
import type { TargetAmounts, TargetFigure, TargetFigures } from "../runs/target-figures";
import { atListPrices, formatCost, formatDuration, formatInterval, plural } from "../runs/wording";
import type { Amount } from "../stats/amount";

interface Wording {
  title: string;
  format: (value: number) => string;
}

/** One output often costs too little to read. */
export const TARGET_WORDING: Record<TargetFigure, Wording> = {
  targetLatencyMs: { title: "Target latency", format: formatDuration },
  targetCost: { title: "Target cost per 1,000", format: (dollars) => formatCost(dollars * 1000) },
};

const PER_THOUSAND = "per 1,000 outputs";

export interface TargetModel {
  /** "152 ms" and "$0.42", or "unknown". */
  latency: string;
  cost: string;
  /** "152 ms · $0.42/1k" */
  short: string;
  /** "Target: 152 ms (148 ms to 156 ms) an output, $0.42 ($0.40 to $0.44) per 1,000 outputs" */
  line: string;
  /** The same without its label. */
  figures: string;
}

/** Undefined where neither figure is known. */
export function targetModel(
  run: TargetAmounts & { scored: number; targetPriceDate?: string },
): TargetModel | undefined {
  const { targetLatencyMs, targetCost } = run;
  if (!targetLatencyMs && !targetCost) return undefined;
  function inFull({ mean, interval, rows }: Amount, name: TargetFigure, unit: string): string {
    const { format } = TARGET_WORDING[name];
    const varies = interval && format(interval[0]) !== format(interval[1]);
    const range = varies ? ` (${formatInterval(interval, format)})` : "";
    const coverage = rows < run.scored ? ` (known for ${plural(rows, "row")})` : "";
    return `${format(mean)}${range} ${unit}${coverage}`;
  }
  const latency = targetLatencyMs && TARGET_WORDING.targetLatencyMs.format(targetLatencyMs.mean);
  const cost = targetCost && TARGET_WORDING.targetCost.format(targetCost.mean);
  const parts = [
    targetLatencyMs ? inFull(targetLatencyMs, "targetLatencyMs", "an output") : "latency unknown",
    targetCost
      ? inFull(targetCost, "targetCost", PER_THOUSAND + atListPrices(run.targetPriceDate))
      : "cost unknown",
  ];
  const figures = parts.join(", ");
  return {
    latency: latency ?? "unknown",
    cost: cost ?? "unknown",
    short: [latency, cost && `${cost}/1k`].filter(Boolean).join(" · "),
    line: `Target: ${figures}`,
    figures,
  };
}

/** Of one row. Undefined where neither figure is known. */
export function describeTargetFigures(row: TargetFigures): string | undefined {
  const { targetLatencyMs, targetCost } = row;
  if (targetLatencyMs === undefined && targetCost === undefined) return undefined;
  const latency = targetLatencyMs === undefined ? "unknown" : formatDuration(targetLatencyMs);
  const cost =
    targetCost === undefined
      ? "unknown"
      : `${TARGET_WORDING.targetCost.format(targetCost)} ${PER_THOUSAND} like this`;
  return `Target: latency ${latency}, cost ${cost}`;
}

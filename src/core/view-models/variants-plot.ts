// Quality against cost or latency. Places are shares of the plot, from its bottom left corner.
import type { RunOverview } from "../runs/view";
import { formatIn, type Unit } from "../runs/wording";
import { TARGET_WORDING } from "./target";

export interface VariantsPlot {
  /** "Cost per 1,000", "Latency", or "Variant" where neither is known for all. */
  xTitle: string;
  /** What the two ends of each axis stand for. */
  xEnds: [string, string];
  yEnds: [string, string];
  /** One for each variant with a score. `low` and `high` are the ends of its 95% interval. */
  points: { number: number; x: number; y: number; low: number; high: number }[];
}

const AXES = [
  ["targetCost", "Cost per 1,000"],
  ["targetLatencyMs", "Latency"],
] as const;

export function variantsPlot(overviews: RunOverview[], unit: Unit): VariantsPlot | undefined {
  const scored = overviews.flatMap(({ summary }, column) => {
    const { score, interval } = summary;
    if (score === null) return [];
    const [low, high] = interval ?? [score, score];
    return { number: column + 1, summary, score, low, high };
  });
  if (scored.length === 0) return undefined;

  const [figure, xTitle = "Variant"] =
    AXES.find(([name]) => {
      const means = scored.map(({ summary }) => summary[name]?.mean);
      return !means.includes(undefined) && means.some(Boolean);
    }) ?? [];
  const amounts = scored.map(({ summary, number }) => (figure ? summary[figure]?.mean : number));
  const most = figure ? Math.max(...amounts.map(Number)) : overviews.length + 1;
  const bottom = Math.max(0, Math.min(...scored.map(({ low }) => low)) - 0.05);
  const top = Math.min(1, Math.max(...scored.map(({ high }) => high)) + 0.05);
  const height = (score: number): number => (score - bottom) / (top - bottom);
  const formatX = figure ? TARGET_WORDING[figure].format : (): string => "";
  return {
    xTitle,
    xEnds: [formatX(0), formatX(most)],
    yEnds: [formatIn(unit)(bottom), formatIn(unit)(top)],
    points: scored.map(({ number, score, low, high }, at) => ({
      number,
      x: (amounts[at] ?? 0) / most,
      y: height(score),
      low: height(low),
      high: height(high),
    })),
  };
}

import type { RunEntry } from "../../src/protocol/history";
import {
  describeCost,
  formatCost,
  formatCount,
  formatDuration,
  formatIn,
  formatInterval,
  formatPercent,
  type Interval,
  type RunModel,
} from "../../src/protocol/results";
import type { ModeView } from "../modes/mode-view";

/** One figure, followed over the runs. */
export interface Series {
  title: string;
  /** A score or a share: it lies within 0..1. Anything else is drawn from 0. */
  bounded?: boolean;
  /** It depends on how the rows were judged. */
  judged?: boolean;
  /** Null where the run has no such figure, which is not the same as 0. */
  valueOf: (run: RunEntry) => number | null;
  intervalOf?: (run: RunEntry) => Interval | null;
  format: (value: number) => string;
  /** The value in words, where those say more than the axis does. */
  describe?: (value: number, run: RunEntry) => string;
  /** What stands for a null. */
  none: string;
}

export function describeValue(series: Series, run: RunEntry): string {
  const value = series.valueOf(run);
  if (value === null) return series.none;
  const interval = series.intervalOf?.(run);
  const range = interval ? ` (${formatInterval(interval, series.format)})` : "";
  return (series.describe?.(value, run) ?? series.format(value)) + range;
}

/** A plain interval does not allow for an early stop. */
function unlessPartial(run: RunEntry, interval: Interval | null | undefined): Interval | null {
  return run.state === "partial" ? null : (interval ?? null);
}

/** The score first. Every run is read on the scales of the shown one. */
export function seriesFor(
  { kind, title, unit, criteria, classification, isPassRate }: RunModel,
  { titleOf }: ModeView,
): [Series, ...Series[]] {
  const score = { bounded: true, judged: true, none: "no score" };
  const passRate: Series = {
    ...score,
    title: "Pass rate",
    valueOf: (run) => run.passRate,
    intervalOf: (run) => unlessPartial(run, run.passInterval),
    format: formatPercent,
  };
  return [
    {
      ...score,
      title: kind === "winner" || classification || isPassRate ? title : "Score",
      valueOf: (run) => run.score,
      intervalOf: (run) => unlessPartial(run, run.interval),
      format: formatIn(unit),
    },
    ...(isPassRate ? [] : [passRate]),
    ...criteria.map((criterion): Series => ({
      ...score,
      title: titleOf?.(criterion) ?? criterion.name,
      valueOf: (run) => run.criteria[criterion.name]?.score ?? null,
      intervalOf: (run) => unlessPartial(run, run.criteria[criterion.name]?.interval),
      format: formatIn(criterion.unit),
    })),
    {
      title: "Warnings",
      valueOf: (run) => Object.values(run.warnings).reduce((sum, rows) => sum + rows, 0),
      format: formatCount,
      none: "none",
    },
    { title: "Errors", valueOf: (run) => run.errors, format: formatCount, none: "none" },
    { title: "Latency", valueOf: (run) => run.latencyMs, format: formatDuration, none: "no call" },
    {
      title: "Cost",
      valueOf: (run) => run.cost,
      format: formatCost,
      describe: (cost, run) => describeCost(cost, run.priceDate),
      none: "unknown",
    },
    {
      title: "Cache hits",
      bounded: true,
      valueOf: ({ calls, cachedCalls }) =>
        calls + cachedCalls > 0 ? cachedCalls / (calls + cachedCalls) : null,
      format: formatPercent,
      none: "no call",
    },
  ];
}

/** The values at the bottom and the top of a chart; undefined if no run has the figure. */
export function rangeOf(series: Series, runs: RunEntry[]): Interval | undefined {
  const values = runs
    .flatMap((run) => [series.valueOf(run) ?? [], series.intervalOf?.(run) ?? []])
    .flat();
  if (values.length === 0) return undefined;
  const high = Math.max(...values);
  if (!series.bounded) return [0, high];
  // A tenth of the scale beyond the values, so that noise does not fill the chart.
  return [Math.max(0, Math.min(...values) - 0.1), Math.min(1, high + 0.1)];
}

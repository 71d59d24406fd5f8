import type { VNode } from "preact";
import { useId } from "preact/hooks";
import { caveatsOf, type RunEntry, titleOfRun } from "../../src/protocol/history";
import type { Interval } from "../../src/protocol/results";
import { cssPercent } from "../components/meter";
import { describeValue, rangeOf, type Series } from "./series";

export interface ChartProps {
  series: Series;
  /** Oldest first. */
  runs: RunEntry[];
  /** The position of the run whose figures all the charts read out. */
  active: number;
  onActivate: (position: number) => void;
  onOpen: (run: RunEntry) => void;
}

/** Beyond this many runs, the points would run together. */
const MANY_RUNS = 40;

function positionAfterKey(key: string, position: number, last: number): number | undefined {
  const positions: Partial<Record<string, number>> = {
    ArrowLeft: Math.max(0, position - 1),
    ArrowRight: Math.min(last, position + 1),
    Home: 0,
    End: last,
  };
  return positions[key];
}

function Plot({
  series,
  runs,
  active,
  onActivate,
  onOpen,
  range,
}: ChartProps & { range: Interval }): VNode {
  const id = useId();
  const [low, high] = range;
  const x = (position: number): string => cssPercent((position + 0.5) / runs.length);
  const y = (value: number): string => cssPercent(1 - (value - low) / (high - low || 1));

  function onKeyDown(event: KeyboardEvent): void {
    const run = runs[active];
    const next = positionAfterKey(event.key, active, runs.length - 1);
    if (next !== undefined) onActivate(next);
    else if (run && (event.key === "Enter" || event.key === " ")) onOpen(run);
    else return;
    event.preventDefault();
  }

  function link(run: RunEntry, position: number): VNode | undefined {
    // A run without the figure, such as one that failed, leaves no gap in the line.
    const start = runs.findLastIndex((one, at) => at < position && series.valueOf(one) !== null);
    const previous = runs[start];
    if (!previous || (series.judged && previous.fingerprint !== run.fingerprint)) return undefined;
    const [from, to] = [series.valueOf(previous), series.valueOf(run)];
    if (from === null || to === null) return undefined;
    return <line class="trend" x1={x(start)} y1={y(from)} x2={x(position)} y2={y(to)} />;
  }

  function point(run: RunEntry, position: number): VNode {
    const value = series.valueOf(run);
    const interval = series.intervalOf?.(run);
    const caveats = caveatsOf(run);
    const label = [`${titleOfRun(run)}: ${describeValue(series, run)}`, ...caveats].join(", ");
    const at = x(position);
    return (
      <g
        key={run.runId}
        id={`${id}-${position}`}
        role="option"
        aria-label={label}
        aria-selected={position === active}
        onMouseMove={() => onActivate(position)}
        onClick={() => onOpen(run)}
      >
        <title>{label}</title>
        <rect
          x={cssPercent(position / runs.length)}
          width={cssPercent(1 / runs.length)}
          height="100%"
        />
        <line class="cursor" x1={at} x2={at} y1="0" y2="100%" />
        {interval && (
          <line class="whisker" x1={at} x2={at} y1={y(interval[0])} y2={y(interval[1])} />
        )}
        {value !== null && (
          <circle
            class={caveats.length > 0 ? "hollow" : undefined}
            cx={at}
            cy={y(value)}
            r={runs.length > MANY_RUNS ? 1.5 : 3}
          />
        )}
      </g>
    );
  }

  return (
    <div
      class="plot"
      role="listbox"
      aria-label={`${series.title} by run`}
      aria-orientation="horizontal"
      aria-activedescendant={`${id}-${active}`}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div class="plot-axis" aria-hidden="true">
        <span>{high > low && series.format(high)}</span>
        <span>{series.format(low)}</span>
      </div>
      <svg role="presentation">
        <line class="rule" x1="0" x2="100%" y1="0" y2="0" />
        <line class="rule" x1="0" x2="100%" y1="100%" y2="100%" />
        {runs.map(link)}
        {runs.map(point)}
      </svg>
    </div>
  );
}

export function Chart(props: ChartProps): VNode {
  const { series, runs, active } = props;
  const range = rangeOf(series, runs);
  const run = runs[active];
  return (
    <figure class="chart">
      <figcaption>
        <h2 class="ellipsis">{series.title}</h2>
        <span class="number">{run && describeValue(series, run)}</span>
      </figcaption>
      {range ? <Plot {...props} range={range} /> : <p class="muted">No run has this figure.</p>}
    </figure>
  );
}

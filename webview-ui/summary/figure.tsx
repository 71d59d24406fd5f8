import type { ComponentChildren, VNode } from "preact";
import { formatInterval, type Interval } from "../../src/protocol/results";

interface FigureProps {
  label: string;
  /** What the figure means, for its tooltip. */
  meaning: string;
  value: number | null;
  format: (value: number) => string;
  unit?: string;
  /** Null when there is too little evidence for one. */
  interval?: Interval | null;
  /** Stands in the interval's place. */
  children?: ComponentChildren;
}

export function Figure(props: FigureProps): VNode {
  const { label, meaning, value, format, unit, interval, children } = props;
  return (
    <div class="figure" role="group" aria-label={label} title={meaning}>
      <span class="figure-label">{label}</span>
      <span class="figure-value">
        <strong>{value === null ? "–" : format(value)}</strong>
        {value !== null && unit && <span class="muted"> {unit}</span>}
      </span>
      {value !== null && interval !== undefined && (
        <span class="figure-interval" title="95% confidence interval">
          {interval ? formatInterval(interval, format) : "too few rows to tell"}
        </span>
      )}
      {children && <span class="figure-interval">{children}</span>}
    </div>
  );
}

import type { VNode } from "preact";
import { formatInterval, formatMetric, plural, titledMetrics } from "../../src/protocol/results";
import { Meter } from "../components/meter";
import { usePanel } from "../panel-context";

export function MetricBars(): VNode | null {
  const metrics = titledMetrics(usePanel().run.overview.summary.metrics);
  if (metrics.length === 0) return null;
  return (
    <ul class="bars metrics" aria-label="Metrics">
      {metrics.map(([title, { score, interval, rows }]) => (
        <li
          key={title}
          title={interval ? `95% interval ${formatInterval(interval, formatMetric)}` : ""}
        >
          <span class="ellipsis">{title}</span>
          <Meter share={score} interval={interval} />
          <span class="number">
            {formatMetric(score)} <span class="muted">in {plural(rows, "row")}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}

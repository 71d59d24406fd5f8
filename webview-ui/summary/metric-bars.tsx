import type { VNode } from "preact";
import { plural } from "../../src/protocol/results";
import { Meter } from "../components/meter";
import { usePanel } from "../panel-context";

export function MetricBars(): VNode | null {
  const { metrics } = usePanel().run.model;
  if (metrics.length === 0) return null;
  return (
    <ul class="bars metrics" aria-label="Metrics">
      {metrics.map(({ name, mean, rows }) => (
        <li key={name} title={mean.range ? `95% interval ${mean.range}` : ""}>
          <span class="ellipsis">{name}</span>
          <Meter share={mean.value} interval={mean.interval} />
          <span class="number">
            {mean.text} <span class="muted">in {plural(rows, "row")}</span>
          </span>
        </li>
      ))}
    </ul>
  );
}

import type { VNode } from "preact";
import { formatMetric, type Metrics, titledMetrics } from "../../src/protocol/results";
import { Meter } from "../components/meter";
import { Section } from "../components/section";

export function RowMetrics({ metrics }: { metrics: Metrics }): VNode {
  return (
    <Section title="Metrics" aside={<span class="muted">against the nearest reference</span>}>
      <ul class="bars">
        {titledMetrics(metrics).map(([title, value]) => (
          <li key={title}>
            <span class="ellipsis">{title}</span>
            <Meter share={value} />
            <span class="number">{formatMetric(value)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

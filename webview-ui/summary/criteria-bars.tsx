import type { VNode } from "preact";
import { type CriterionModel, plural } from "../../src/protocol/results";
import { Meter } from "../components/meter";
import { usePanel } from "../panel-context";

function CriterionBar({ criterion }: { criterion: CriterionModel }): VNode | null {
  const { titleOf, describeUnit } = usePanel().mode;
  if (!criterion.measure) return null;
  const { mean, rows, lacksRows } = criterion.measure;
  const interval = mean.range && `95% interval ${mean.range}`;
  return (
    <li title={[criterion.description, interval].filter(Boolean).join("\n")}>
      <span class="ellipsis">{titleOf?.(criterion) ?? criterion.name}</span>
      <Meter share={mean.value} interval={mean.interval} />
      <span class="number">
        {mean.text} <span class="muted">{describeUnit(criterion.unit)}</span>
        {lacksRows && <span class="muted row-count"> in {plural(rows, "row")}</span>}
      </span>
    </li>
  );
}

export function CriteriaBars(): VNode | null {
  const { run, mode } = usePanel();
  const { criteria } = run.model;
  if (criteria.length === 0) return null;
  return (
    <ul class={mode.titleOf ? "bars titled" : "bars"} aria-label="Criteria">
      {criteria.map((criterion) => (
        <CriterionBar key={criterion.name} criterion={criterion} />
      ))}
    </ul>
  );
}

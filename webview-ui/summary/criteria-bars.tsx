import type { VNode } from "preact";
import { type Criterion, formatInterval, plural } from "../../src/protocol/results";
import { Meter } from "../components/meter";
import { MODE_VIEWS } from "../modes/mode-views";
import { usePanel } from "../panel-context";

function CriterionBar({ criterion }: { criterion: Criterion }): VNode | null {
  const { run, settings } = usePanel();
  const mean = run.overview.summary.criteria[criterion.name];
  if (!mean) return null;
  const { meanOf, titleOf } = MODE_VIEWS[settings.mode];
  const { format, unit } = meanOf(criterion);
  const interval = mean.interval && `95% interval ${formatInterval(mean.interval, format)}`;
  const partial = mean.rows < run.overview.summary.scored;
  return (
    <li title={[criterion.description, interval].filter(Boolean).join("\n")}>
      <span class="ellipsis">{titleOf?.(criterion) ?? criterion.name}</span>
      <Meter share={mean.score} interval={mean.interval} />
      <span class="number">
        {format(mean.score)} <span class="muted">{unit}</span>
        {partial && <span class="muted row-count"> in {plural(mean.rows, "row")}</span>}
      </span>
    </li>
  );
}

export function CriteriaBars(): VNode | null {
  const { criteria, mode } = usePanel().settings;
  if (criteria.length === 0) return null;
  return (
    <ul class={MODE_VIEWS[mode].titleOf ? "bars titled" : "bars"} aria-label="Criteria">
      {criteria.map((criterion) => (
        <CriterionBar key={criterion.name} criterion={criterion} />
      ))}
    </ul>
  );
}

import type { VNode } from "preact";
import { type CriterionModel, plural } from "../../src/protocol/results";
import { Meter } from "../components/meter";
import { FailureModes } from "../failures/failure-modes";
import { usePanel } from "../panel-context";
import { CheckCounts } from "./check-counts";
import { Figures } from "./figures";
import { RunFacts } from "./run-facts";
import { TagBars } from "./tag-bars";

/** All that the header has no room for. */
export function Breakdown(): VNode {
  const { run, mode } = usePanel();
  const { Distribution, Overview } = mode;
  return (
    <section class="breakdown" aria-label="Breakdown of the run" tabIndex={0}>
      <FailureModes />
      {run.gate && (
        <p class="muted">
          A gate may judge only a few uncertain rows, so its figures are in the Gate tab.
        </p>
      )}
      {!run.gate && (
        <>
          <Figures />
          {Overview && <Overview />}
          <CheckCounts />
        </>
      )}
      {!run.gate && run.overview.summary.scored > 0 && (
        <div class="charts">
          <Distribution />
          <CriteriaBars />
          <MetricBars />
          <TagBars />
        </div>
      )}
      <RunFacts />
    </section>
  );
}

function CriteriaBars(): VNode | null {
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

function CriterionBar({ criterion }: { criterion: CriterionModel }): VNode | null {
  const { titleOf, describeUnit } = usePanel().mode;
  const title = <span class="ellipsis">{titleOf?.(criterion) ?? criterion.name}</span>;
  if (criterion.absence) {
    return (
      <li title={criterion.description}>
        {title}
        <span />
        <span class="number muted">{criterion.absence}</span>
      </li>
    );
  }
  if (!criterion.measure) return null;
  const { mean, rows, lacksRows } = criterion.measure;
  const interval = mean.range && `95% interval ${mean.range}`;
  return (
    <li title={[criterion.description, interval].filter(Boolean).join("\n")}>
      {title}
      <Meter share={mean.value} interval={mean.interval} />
      <span class="number">
        {mean.text}{" "}
        <span class="muted">
          {criterion.scale.binary ? criterion.suffix : describeUnit(criterion.unit)}
        </span>
        {lacksRows && <span class="muted row-count"> in {plural(rows, "row")}</span>}
      </span>
    </li>
  );
}

function MetricBars(): VNode | null {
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

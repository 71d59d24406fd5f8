import type { VNode } from "preact";
import { useState } from "preact/hooks";
import {
  type Change,
  formatChange,
  formatMove,
  type ShownComparison,
  type Unit,
  unitOf,
} from "../../src/protocol/comparison";
import { formatCount, plural, titledMetrics } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Section } from "../components/section";
import { usePanel } from "../panel-context";

const FEW_CHANGES = 8;
const METRIC_SCALE = { min: 0, max: 1 };

type NamedChange = [name: string, change: Change, unit: Unit];

function ChangeTable(props: { title: string; noun: string; changes: NamedChange[] }): VNode | null {
  const { title, noun, changes } = props;
  const running = usePanel().run.overview.state === "running";
  const [unfolded, setUnfolded] = useState(false);
  if (changes.length === 0) return null;
  return (
    <Section title={title}>
      <table class="figures">
        <thead>
          <tr>
            <th scope="col">{noun}</th>
            <th scope="col">Base → new</th>
            <th scope="col">Change (95%)</th>
            <th scope="col">Rows</th>
          </tr>
        </thead>
        <tbody>
          {changes.slice(0, unfolded ? undefined : FEW_CHANGES).map(([name, change, unit]) => (
            <tr key={name}>
              <th scope="row">{name}</th>
              <td>{formatMove(change, unit)}</td>
              <td>{formatChange(running ? { delta: change.delta } : change, unit)}</td>
              <td class="muted">{formatCount(change.rows)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {changes.length > FEW_CHANGES && (
        <p>
          <Button onClick={() => setUnfolded(!unfolded)}>
            {unfolded ? "Fewer" : `${changes.length - FEW_CHANGES} more`}
          </Button>
        </p>
      )}
    </Section>
  );
}

export function ChangeTables({ comparison, tags: allTags }: ShownComparison): VNode {
  const { settings, mode } = usePanel();
  const { passRate, criteria, metrics, tags } = comparison;
  const { titleOf } = mode;

  const figures: NamedChange[] = passRate ? [["Pass rate", passRate, "share"]] : [];
  for (const criterion of settings.criteria) {
    const change = criteria[criterion.name];
    const unit = unitOf(mode, criterion.scale);
    if (change) figures.push([titleOf?.(criterion) ?? criterion.name, change, unit]);
  }
  for (const [name, change] of titledMetrics(metrics)) figures.push([name, change, METRIC_SCALE]);

  return (
    <>
      <ChangeTable title="By criterion" noun="Figure" changes={figures} />
      <ChangeTable
        title="By tag"
        noun="Tag"
        changes={tags.map((change) => [change.tag, change, unitOf(mode, settings.scale)])}
      />
      {allTags > tags.length && (
        <p class="muted">Not shown: {plural(allTags - tags.length, "smaller tag")}.</p>
      )}
    </>
  );
}

import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ChangeRow, ShownComparison } from "../../src/protocol/comparison";
import { formatCount, plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Section } from "../components/section";
import { usePanel } from "../panel-context";

const FEW_CHANGES = 8;

function ChangeTable(props: { title: string; noun: string; changes: ChangeRow[] }): VNode | null {
  const { title, noun, changes } = props;
  const { run, mode } = usePanel();
  const running = run.overview.state === "running";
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
          {changes
            .slice(0, unfolded ? undefined : FEW_CHANGES)
            .map(({ name, criterion, move, change, delta, rows }) => (
              <tr key={name}>
                <th scope="row">{(criterion && mode.titleOf?.(criterion)) ?? name}</th>
                <td>{move}</td>
                <td>{running ? delta : change}</td>
                <td class="muted">{formatCount(rows)}</td>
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

export function ChangeTables({
  model: { measures, target, tags, classes },
  tags: allTags,
}: ShownComparison): VNode {
  const { settings } = usePanel();
  return (
    <>
      <ChangeTable
        title={settings.classify ? "All classes" : "By criterion"}
        noun="Figure"
        changes={measures}
      />
      <ChangeTable title="Classes that moved" noun="Class" changes={classes} />
      <ChangeTable title="Latency and cost" noun="Figure" changes={target} />
      <ChangeTable title="By tag" noun="Tag" changes={tags} />
      {allTags > tags.length && (
        <p class="muted">Not shown: {plural(allTags - tags.length, "smaller tag")}.</p>
      )}
    </>
  );
}

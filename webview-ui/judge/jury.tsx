import type { VNode } from "preact";
import {
  describeSplits,
  describeWeights,
  formatPercent,
  juryWarnings,
  plural,
} from "../../src/protocol/results";
import { Button } from "../components/button";
import { Meter } from "../components/meter";
import { Notice } from "../components/notice";
import { usePanel } from "../panel-context";
import { Topic } from "./topic";
import { useShowRows } from "./use-show-rows";

export function Jury(): VNode | null {
  const { labels, overview } = usePanel().run;
  const showRows = useShowRows();
  const { jury } = overview.summary;
  if (!jury?.rows) return null;
  // The labels as they are now, which may be more than the run had.
  const agreement = labels.status === "read" ? labels.jury : undefined;
  const lines = agreement && [
    { judge: "The jury", agreed: agreement.agreed },
    ...agreement.members,
  ];
  return (
    <Topic title="Is the jury worth it?">
      {juryWarnings({ ...jury, agreement }).map((warning) => (
        <Notice key={warning} kind="warning">
          {warning}
        </Notice>
      ))}
      <p>
        {describeSplits(jury)}{" "}
        {jury.splits > 0 && <Button onClick={() => showRows({ filter: "split" })}>Show</Button>}
      </p>
      {lines && (
        <ul class="bars" aria-label="Agreement with your labels">
          {lines.map(({ judge, agreed }) => (
            <li key={judge}>
              <span class="ellipsis" title={judge}>
                {judge}
              </span>
              <Meter share={agreed / agreement.labels} />
              <span class="number">{formatPercent(agreed / agreement.labels)}</span>
            </li>
          ))}
        </ul>
      )}
      <p class="muted small">
        {agreement && `The bars show agreement with ${plural(agreement.labels, "label")}. `}
        {describeWeights(jury)}
      </p>
    </Topic>
  );
}

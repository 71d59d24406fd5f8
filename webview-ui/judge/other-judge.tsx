import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { type RunEntry, titleOfRun } from "../../src/protocol/history";
import {
  describeJudgeChange,
  describeLeftOut,
  figureLines,
  type ShownJudges,
} from "../../src/protocol/trust";
import { Button } from "../components/button";
import { Disclosure } from "../components/disclosure";
import { Icon } from "../components/icon";
import { Notice } from "../components/notice";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { ConfusionTable, Disagreements } from "./confusion-table";
import { Statistics, Topic } from "./topic";

function Agreement({ agreement, counts, headline }: ShownJudges): VNode {
  const { runId } = agreement.first;
  const change = describeJudgeChange(agreement);
  return (
    <>
      <p>
        {headline} {describeLeftOut(agreement)} <Disagreements counts={counts} runId={runId} />
      </p>
      {change && agreement.paired > 0 && (
        <Notice kind={agreement.thresholds === "renew" ? "warning" : "info"}>{change}</Notice>
      )}
      {agreement.paired > 0 && (
        <Disclosure title="Statistics, with 95% intervals">
          <ConfusionTable classes={agreement.confusion.classes} counts={counts} runId={runId} />
          <Statistics lines={figureLines(agreement)} />
        </Disclosure>
      )}
    </>
  );
}

function Between({ others }: { others: [RunEntry, ...RunEntry[]] }): VNode {
  const [picked, pick] = useState<string>();
  const { runId } = others.find((other) => other.runId === picked) ?? others[0];
  const { result, failure } = useAnswer({ method: "judges", runId });
  return (
    <>
      <span class="select">
        <select
          aria-label="The other judge's run"
          value={runId}
          onChange={(event) => pick(event.currentTarget.value)}
        >
          {others.map((other) => (
            <option key={other.runId} value={other.runId}>
              {other.judge} · {titleOfRun(other)}
            </option>
          ))}
        </select>
        <Icon name="chevron-down" />
      </span>
      {failure !== undefined && <Notice kind="error">{failure}</Notice>}
      {result && <Agreement {...result} />}
    </>
  );
}

export function OtherJudge(): VNode {
  const { settings, act } = usePanel();
  const { result: line, failure } = useAnswer({ method: "history" });
  const runs = line?.toReversed();
  const changedFrom = useAnswer({ method: "judges" }).result?.agreement.first.runId;
  // The same model at another address, or with other parameters, is another judge too.
  const [newest, ...older] = (runs ?? []).filter(
    (other) =>
      other.runId === changedFrom ||
      (other.mode === settings.mode && other.judge !== settings.judge.model && other.scored > 0),
  );
  return (
    <Topic title="Would another judge agree?">
      {failure !== undefined && <Notice kind="error">{failure}</Notice>}
      {newest && <Between others={[newest, ...older]} />}
      {runs && !newest && (
        <p class="muted">
          No other judge has scored this dataset.{" "}
          <Button onClick={() => act({ method: "chooseJudge" })}>Change the judge</Button>
        </p>
      )}
    </Topic>
  );
}

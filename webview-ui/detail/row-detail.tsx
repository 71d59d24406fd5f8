import type { VNode } from "preact";
import type { ShownDetail } from "../../src/protocol/messages";
import { Placeholder } from "../components/placeholder";
import { RowLabel } from "../labels/row-label";
import { usePanel } from "../panel-context";
import { CheckResults } from "./check-results";
import { DetailHeader } from "./detail-header";
import { EarlierVerdicts } from "./earlier-verdicts";
import { Exchanges } from "./exchanges";
import { Inputs } from "./inputs";
import { RowMetrics } from "./row-metrics";
import { RowNotices } from "./row-notices";
import { Steps } from "./steps";
import { useDetail } from "./use-detail";
import { VerdictSections } from "./verdict-sections";

function Detail({ summary, records: [record, ...earlier] }: ShownDetail): VNode {
  const { Answers, shows = [] } = usePanel().mode;
  const { content, outcome, exchanges } = record;
  return (
    <article class="detail" aria-label="Row detail">
      <DetailHeader row={summary} label={summary.label ? undefined : content.label} />
      <RowLabel row={summary} />
      <RowNotices row={summary} outcome={outcome} />
      {record.checks && <CheckResults checks={record.checks} />}
      <Inputs input={content.input} contexts={shows.includes("contexts") ? [] : content.contexts} />
      {!shows.includes("steps") && (
        <>
          <Steps noun="step" steps={content.steps} />
          <Steps noun="expected step" steps={content.expected_steps} />
        </>
      )}
      <Answers record={record} />
      {outcome.status === "scored" && <VerdictSections verdict={outcome.verdict} />}
      {record.metrics && <RowMetrics metrics={record.metrics} />}
      {earlier.length > 0 && <EarlierVerdicts records={earlier} hash={record.hash} />}
      {exchanges.length > 0 && <Exchanges exchanges={exchanges} />}
    </article>
  );
}

export function RowDetailPane(): VNode {
  const running = usePanel().run.overview.state === "running";
  const loaded = useDetail();
  if (!loaded) {
    return <Placeholder icon="inspect">Select a row to see the judge's reasons.</Placeholder>;
  }
  if ("failure" in loaded) {
    return (
      <Placeholder icon="error">
        <p>The row could not be read: {loaded.failure}</p>
        <p>Press Run to store it anew.</p>
      </Placeholder>
    );
  }
  if (loaded.detail) return <Detail key={loaded.detail.summary.id} {...loaded.detail} />;
  if (running) return <Placeholder icon="loading">This row has no verdict yet.</Placeholder>;
  return <Placeholder icon="inspect">This row is not in the run. Select another.</Placeholder>;
}

import type { VNode } from "preact";
import type { RowRecord } from "../../src/protocol/results";
import { Steps } from "../detail/steps";
import { CallDiffSection } from "./agent/call-diff";
import { Timeline } from "./agent/timeline";
import { findingsIn, type ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";

function Answers({ record }: { record: RowRecord }): VNode {
  const { content } = record;
  const findings = findingsIn(record, "agent");
  return (
    <>
      <Timeline steps={content.steps ?? []} faults={findings?.faults ?? []} />
      {findings?.trajectory ? (
        <CallDiffSection content={content} trajectory={findings.trajectory} />
      ) : (
        <Steps noun="expected step" remark="not matched" steps={content.expected_steps} />
      )}
      <pointwiseView.Answers record={record} />
    </>
  );
}

export const agentView: ModeView<"score"> = { ...pointwiseView, Answers, shows: ["steps"] };

import type { VNode } from "preact";
import type { RowRecord } from "../../src/protocol/results";
import { CallDiffSection } from "../detail/call-diff";
import { Steps } from "../detail/steps";
import { Timeline } from "../detail/timeline";
import type { ModeView } from "./mode-view";
import { pointwiseView } from "./pointwise";

function Answers({ record }: { record: RowRecord }): VNode {
  const { content, outcome } = record;
  const found = outcome.status === "scored" ? outcome.verdict.findings : undefined;
  const findings = found?.mode === "agent" ? found : undefined;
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

export const agentView: ModeView = { ...pointwiseView, Answers, shows: ["steps"] };

import type { VNode } from "preact";
import { describeJudgeChange } from "../../src/protocol/trust";
import { Notice } from "../components/notice";
import { Disagreements } from "../judge/confusion-table";
import { useAnswer } from "../use-answer";

/** Warns when this run's judge ranks the rows unlike the previous run's. */
export function JudgeChange(): VNode | null {
  const { result } = useAnswer({ method: "judges" });
  if (result?.agreement.thresholds !== "renew") return null;
  const { agreement, counts } = result;
  const show = <Disagreements counts={counts} runId={agreement.first.runId} />;
  return (
    <Notice kind="warning" action={show}>
      {describeJudgeChange(agreement)}
    </Notice>
  );
}

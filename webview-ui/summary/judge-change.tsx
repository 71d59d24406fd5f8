import type { VNode } from "preact";
import { describeJudgeChange } from "../../src/protocol/trust";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";

/** Warns when this run's judge ranks the rows unlike the previous run's. */
export function JudgeChange(): VNode | null {
  const { changeState } = usePanel();
  const agreement = useAnswer({ method: "judges" }).result?.agreement;
  if (agreement?.thresholds !== "renew") return null;
  const show = <Button onClick={() => changeState({ tab: "judge" })}>Show</Button>;
  return (
    <Notice kind="warning" action={show}>
      {describeJudgeChange(agreement)}
    </Notice>
  );
}

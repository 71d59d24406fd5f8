import type { VNode } from "preact";
import { Placeholder } from "../components/placeholder";
import { usePanel } from "../panel-context";
import { Bias } from "./bias";
import { Diagnostics } from "./diagnostics";
import { JudgeEdit } from "./judge-edit";
import { Jury } from "./jury";
import { LabelAgreement } from "./label-agreement";
import { OtherJudge } from "./other-judge";
import { Teach } from "./teach";
import { WhichJudge } from "./which-judge";

export function JudgeView(): VNode {
  const { run, settings } = usePanel();
  if (settings.classify) {
    return (
      <Placeholder icon="law">
        This run has no judge to check: each output is compared with the class in{" "}
        {settings.classify.column}. The figures are in Results.
      </Placeholder>
    );
  }
  // A figure that is read again at every row would sooner or later raise a false alarm.
  if (run.overview.state === "running") {
    return <Placeholder icon="loading">The judge can be checked when the run ends.</Placeholder>;
  }
  return (
    <div class="judge-view">
      <JudgeEdit />
      <LabelAgreement />
      <Teach />
      <Jury />
      <WhichJudge />
      <Bias />
      <Diagnostics />
      <OtherJudge />
    </div>
  );
}

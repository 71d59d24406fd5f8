import type { VNode } from "preact";
import { Placeholder } from "../components/placeholder";
import { usePanel } from "../panel-context";
import { Bias } from "./bias";
import { Diagnostics } from "./diagnostics";
import { LabelAgreement } from "./label-agreement";
import { OtherJudge } from "./other-judge";

export function JudgeView(): VNode {
  // A figure that is read again at every row would sooner or later raise a false alarm.
  if (usePanel().run.overview.state === "running") {
    return <Placeholder icon="loading">The judge can be checked when the run ends.</Placeholder>;
  }
  return (
    <div class="judge-view">
      <LabelAgreement />
      <Bias />
      <Diagnostics />
      <OtherJudge />
    </div>
  );
}

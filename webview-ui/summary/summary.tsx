import type { VNode } from "preact";
import { usePanel } from "../panel-context";
import { CheckCounts } from "./check-counts";
import { Coverage } from "./coverage";
import { Headline } from "./headline";
import { JudgeChange } from "./judge-change";
import { MappingLine } from "./mapping-line";
import { RunNotices } from "./run-notices";
import { VerdictLine } from "./verdict-line";

export function Summary(): VNode {
  const { Overview } = usePanel().mode;
  return (
    <section class="summary" aria-label="Summary">
      <VerdictLine />
      <Headline />
      <Coverage />
      <MappingLine />
      <RunNotices />
      <JudgeChange />
      <CheckCounts />
      {Overview && <Overview />}
    </section>
  );
}

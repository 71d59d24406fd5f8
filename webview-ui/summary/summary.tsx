import type { VNode } from "preact";
import { Disclosure } from "../components/disclosure";
import { MODE_VIEWS } from "../modes/mode-views";
import { usePanel } from "../panel-context";
import { CheckCounts } from "./check-counts";
import { Coverage } from "./coverage";
import { CriteriaBars } from "./criteria-bars";
import { Headline } from "./headline";
import { JudgeChange } from "./judge-change";
import { MappingLine } from "./mapping-line";
import { MetricBars } from "./metric-bars";
import { RunNotices } from "./run-notices";
import { TagBars } from "./tag-bars";
import { VerdictLine } from "./verdict-line";

export function Summary(): VNode {
  const { run, settings, state, changeState } = usePanel();
  const { Distribution, Overview } = MODE_VIEWS[settings.mode];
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
      {run.overview.summary.scored > 0 && (
        <Disclosure
          title={<h2>Breakdown</h2>}
          startOpen={state.showCharts}
          onToggle={(showCharts) => changeState({ showCharts })}
        >
          <div class="charts">
            <Distribution />
            <CriteriaBars />
            <MetricBars />
            <TagBars />
          </div>
        </Disclosure>
      )}
    </section>
  );
}

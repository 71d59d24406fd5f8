import type { VNode } from "preact";
import { Disclosure } from "../components/disclosure";
import { usePanel } from "../panel-context";
import { CriteriaBars } from "./criteria-bars";
import { MetricBars } from "./metric-bars";
import { TagBars } from "./tag-bars";

export function Breakdown(): VNode | null {
  const { run, mode, state, changeState } = usePanel();
  const { Distribution } = mode;
  // A gate may have judged only a few uncertain rows.
  if (run.gate || run.overview.summary.scored === 0) return null;
  return (
    <div class="summary breakdown">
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
    </div>
  );
}

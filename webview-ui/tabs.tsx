import type { FunctionComponent, VNode } from "preact";
import { CompareView } from "./compare/compare-view";
import { GateView } from "./gate/gate-view";
import { HistoryView } from "./history/history-view";
import { JudgeView } from "./judge/judge-view";
import { usePanel } from "./panel-context";
import { ResultsView } from "./results/results-view";
import { Breakdown } from "./summary/breakdown";
import { VariantsView } from "./variants/variants-view";

interface Tab {
  id: string;
  title: string;
  View: FunctionComponent;
}

const RESULTS: Tab = { id: "results", title: "Results", View: ResultsView };

const TABS: Tab[] = [
  RESULTS,
  { id: "breakdown", title: "Breakdown", View: Breakdown },
  { id: "compare", title: "Compare", View: CompareView },
  { id: "judge", title: "Judge", View: JudgeView },
  { id: "history", title: "History", View: HistoryView },
  { id: "gate", title: "Gate", View: GateView },
];

const VARIANTS: Tab = { id: "variants", title: "Variants", View: VariantsView };

const STEPS: Partial<Record<string, number>> = { ArrowLeft: -1, ArrowRight: 1 };

export function Tabs(): VNode {
  const { run, state, changeState } = usePanel();
  const tabs = run.overview.header.subject?.variant === undefined ? TABS : [VARIANTS, ...TABS];
  const shown = tabs.find(({ id }) => id === state.tab) ?? RESULTS;

  function onKeyDown({ key }: KeyboardEvent): void {
    const step = STEPS[key];
    const next = step && tabs.at((tabs.indexOf(shown) + step) % tabs.length);
    if (!next) return;
    changeState({ tab: next.id });
    document.getElementById(`tab-${next.id}`)?.focus();
  }

  return (
    <>
      <div class="tabs" role="tablist" aria-label="Views of the run" onKeyDown={onKeyDown}>
        {tabs.map(({ id, title }) => (
          <button
            key={id}
            id={`tab-${id}`}
            type="button"
            role="tab"
            aria-selected={id === shown.id}
            tabIndex={id === shown.id ? 0 : -1}
            onClick={() => changeState({ tab: id })}
          >
            {title}
          </button>
        ))}
      </div>
      <div class="tab-view" role="tabpanel" aria-labelledby={`tab-${shown.id}`}>
        <shown.View key={run.overview.header.runId} />
      </div>
    </>
  );
}

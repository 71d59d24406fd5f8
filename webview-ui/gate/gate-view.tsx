import type { VNode } from "preact";
import type { GateReport } from "../../src/protocol/gate";
import { plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { usePanel } from "../panel-context";
import { StageView } from "./stage-view";

const ACTIONS = [
  ["runGate", "Run Gate", "Check the files, as they are now, against the baseline"],
  ["setBaseline", "Set as Baseline", "Judge every row as it is now, and keep the scores"],
  ["setUpCi", "Set up CI…", "Write a pipeline that runs the gate"],
] as const;

function Basis({ baseline, notices }: GateReport): VNode {
  return (
    <>
      <p class="muted small">
        {baseline
          ? `Against ${baseline.file}, of ${plural(baseline.rows, "row")}.`
          : "There is no baseline. Set one, and the gate also catches drops."}
      </p>
      {notices.map((notice) => (
        <Notice key={notice} kind="info">
          {notice}
        </Notice>
      ))}
    </>
  );
}

export function GateView(): VNode {
  const { run, act } = usePanel();
  const report = run.gate?.kind === "gate" ? run.gate.report : undefined;
  const hasNewBaseline = run.gate?.kind === "baseline" && run.gate.report.written;
  return (
    <div class="judge-view">
      <section class="topic stage" aria-label="The gate">
        <div class="actions">
          {ACTIONS.map(([method, title, hint]) => (
            <Button
              key={method}
              look="secondary"
              title={hint}
              busy={run.busy}
              onClick={() => act({ method })}
            >
              {title}
            </Button>
          ))}
        </div>
        {report ? (
          <Basis {...report} />
        ) : (
          <p class="muted">
            {hasNewBaseline ? "The baseline is set." : "Set a baseline while the answers are good."}{" "}
            The gate fails when scores drop, here and in CI. Neither pays again for a row that has
            been judged.
          </p>
        )}
      </section>
      {report?.stages.map((stage) => (
        <StageView key={stage.name} stage={stage} said={report.headline} />
      ))}
    </div>
  );
}

import type { VNode } from "preact";
import type { GateReport } from "../../src/protocol/gate";
import type { RunSnapshot } from "../../src/protocol/messages";
import { plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { Placeholder } from "../components/placeholder";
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

function Advice({ file, exists, suiteOfVariants }: NonNullable<RunSnapshot["baseline"]>): VNode {
  if (suiteOfVariants !== undefined) {
    return (
      <>
        <p class="muted">
          This suite has several prompts or targets, and the editor gates only one. In a terminal,
          set their baselines while the answers are good, and run the gate after a change:
        </p>
        <pre class="text" tabIndex={0}>
          {`judgelens baseline ${suiteOfVariants}\njudgelens gate ${suiteOfVariants}`}
        </pre>
      </>
    );
  }
  return (
    <p class="muted">
      {exists
        ? `The baseline is ${file}. After a change, run the gate.`
        : "There is no baseline yet. Set one while the answers are good."}{" "}
      The gate fails when scores drop, here and in CI, and pays for no row twice.
    </p>
  );
}

export function GateView(): VNode {
  const { run, act } = usePanel();
  // The stages of a stale gate would still read as passed.
  const report =
    run.gate?.kind === "gate" && run.gate.changed.length === 0 ? run.gate.report : undefined;
  const { baseline } = run;
  if (!baseline) {
    return (
      <Placeholder icon="save">
        <p>A baseline is kept beside the dataset.</p>
        <p>Save it as a file, and evaluate it again.</p>
      </Placeholder>
    );
  }
  const next = baseline.exists ? "runGate" : "setBaseline";
  const hasVariants = baseline.suiteOfVariants !== undefined;
  const actions = ACTIONS.filter(([method]) => !hasVariants || method === "setUpCi");
  return (
    <div class="judge-view">
      <section class="topic stage" aria-label="The gate">
        <div class="actions">
          {actions.map(([method, title, hint]) => (
            <Button
              key={method}
              look={method === next ? "primary" : "secondary"}
              title={hint}
              busy={run.busy}
              onClick={() => act({ method })}
            >
              {title}
            </Button>
          ))}
        </div>
        {report && !hasVariants ? <Basis {...report} /> : <Advice {...baseline} />}
      </section>
      {report?.stages.map((stage) => (
        <StageView key={stage.name} stage={stage} said={report.headline} />
      ))}
    </div>
  );
}

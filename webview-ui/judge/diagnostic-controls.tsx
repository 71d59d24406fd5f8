import type { VNode } from "preact";
import {
  describeProgress,
  type DiagnosticKind,
  type Progress,
} from "../../src/protocol/diagnostics";
import { plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Meter } from "../components/meter";
import { usePanel } from "../panel-context";

/** Each offer of more rows is this many times the last. */
const GROWTH = 3;

function ProgressBar(progress: Progress): VNode {
  const { done, total } = progress;
  return (
    <>
      <Meter share={total === 0 ? 0 : done / total} />
      <span role="status">{describeProgress(progress)}</span>
    </>
  );
}

/** One button leads from the estimate to Start and Stop, so that it keeps the keyboard's focus. */
export function DiagnosticControls({
  kind,
  title,
}: {
  kind: DiagnosticKind;
  title: string;
}): VNode | null {
  const { run, act } = usePanel();
  const own = run.diagnostic?.kind === kind ? run.diagnostic : undefined;
  if (!own && run.diagnostic?.phase === "running") return null;
  const planned = own?.phase === "planned" ? own : undefined;
  const more = planned && Math.min(planned.rows * GROWTH, planned.available);

  function mainButton(): VNode {
    if (planned) {
      return (
        <Button look="primary" icon="play" onClick={() => act({ method: "startDiagnostic" })}>
          Start
        </Button>
      );
    }
    if (own?.phase === "running") {
      return (
        <Button
          look="secondary"
          icon="debug-stop"
          onClick={() => act({ method: "stopDiagnostic" })}
        >
          Stop
        </Button>
      );
    }
    return (
      <Button
        look="secondary"
        icon="beaker"
        title="Shows the cost first"
        busy={own !== undefined}
        onClick={() => act({ method: "planDiagnostic", kind })}
      >
        {title}
      </Button>
    );
  }

  return (
    <div class="actions">
      {mainButton()}
      {planned && more !== undefined && more > planned.rows && (
        <Button onClick={() => act({ method: "planDiagnostic", kind, rows: more })}>
          Estimate {plural(more, "row")}
        </Button>
      )}
      {planned && <Button onClick={() => act({ method: "stopDiagnostic" })}>Cancel</Button>}
      {planned && (
        <p class="offer" role="status">
          {planned.offer}
        </p>
      )}
      {own?.phase === "running" && own.progress && <ProgressBar {...own.progress} />}
    </div>
  );
}

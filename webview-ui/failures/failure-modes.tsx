import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { ShownFailures, ShownMode } from "../../src/protocol/failures";
import type { FailureAction } from "../../src/protocol/messages";
import { plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Meter } from "../components/meter";
import { Notice } from "../components/notice";
import { TaskControls } from "../components/task-controls";
import { Topic } from "../judge/topic";
import { useShowRows } from "../judge/use-show-rows";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { Count } from "./count";

function Mode({ mode, failures }: { mode: ShownMode; failures: ShownFailures }): VNode {
  const { act } = usePanel();
  const { id, name, definition, share, isOther, hasStatement } = mode;
  const canFix = failures.hasPrompt && mode.rows > 0;
  const canMerge = failures.modes.filter((other) => !other.isOther).length > 1;
  const action = (kind: FailureAction, title: string): VNode => (
    <Button onClick={() => act({ method: "useFailure", action: kind, id })}>{title}</Button>
  );
  return (
    <li aria-label={name}>
      <div class="failure-heading">
        <strong dir="auto">{name}</strong>
        <Meter share={share} />
        <Count count={mode} title={name} failure={{ id }} withUnit />
      </div>
      <p class="muted" dir="auto">
        {definition}
      </p>
      {!isOther && (
        <div class="failure-actions">
          {canFix && action("fix", "Fix this")}
          {hasStatement && action("makeStatement", "Make this a rubric statement")}
          {failures.takesTests && action("generate", "More tests")}
          {action("rename", "Rename")}
          {canMerge && action("merge", "Merge")}
        </div>
      )}
    </li>
  );
}

function LeftOut({ named, unsorted, edited }: ShownFailures): VNode {
  const showRows = useShowRows();
  const show = (left: "unsorted" | "edited", title: string): VNode => (
    <Button onClick={() => showRows({ cell: { title, failure: { left } } })}>Show</Button>
  );
  return (
    <>
      {named && unsorted && (
        <Notice kind="info" action={show("unsorted", "not sorted")}>
          {unsorted.text}
        </Notice>
      )}
      {named && edited > 0 && (
        <Notice kind="info" action={show("edited", "failed, and edited since")}>
          In no mode until judged again: {plural(edited, "edited row")}.
        </Notice>
      )}
    </>
  );
}

/** The ways in which the run's rows fail, or the offer to name them. */
export function FailureModes(): VNode | null {
  const { run } = usePanel();
  const { result: failures, failure } = useAnswer({ method: "failures" });
  const [startsOver, setStartsOver] = useState(false);
  if (failure !== undefined) return <Notice kind="error">{failure}</Notice>;
  if (!failures || failures.failed === 0) return null;

  const { headline, named, byWriter, modes, unsorted } = failures;
  const isBusy = run.task?.kind === "failures";
  // The button that began the task also starts and stops it, and so keeps the focus.
  const sorts = isBusy ? !startsOver : !named || unsorted !== undefined;
  const controls = (startOver: boolean, title: string, icon: string): VNode => (
    <div onClickCapture={() => setStartsOver(startOver)}>
      <TaskControls
        kind="failures"
        title={title}
        icon={icon}
        request={{ method: "sortFailures", startOver }}
      />
    </div>
  );
  return (
    <Topic title="Failures">
      <p class="muted">{headline}</p>
      <LeftOut {...failures} />
      {sorts && controls(false, named ? "Sort them…" : "Name the failures…", "group-by-ref-type")}
      {modes.length > 0 && (
        <ul class="failure-modes" aria-label="Failure modes">
          {modes.map((mode) => (
            <Mode key={mode.id} mode={mode} failures={failures} />
          ))}
        </ul>
      )}
      {(isBusy ? startsOver : byWriter) && controls(true, "Name them again…", "refresh")}
    </Topic>
  );
}

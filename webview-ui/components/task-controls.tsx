import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { PanelRequest } from "../../src/protocol/messages";
import {
  describeProgress,
  type Progress,
  slowdownSentence,
  type TaskKind,
} from "../../src/protocol/tasks";
import { useTask } from "../prompt/prompt-context";
import { Button } from "./button";
import { Meter } from "./meter";

interface TaskControlsProps {
  kind: TaskKind;
  title: string;
  icon: string;
  look?: "primary" | "secondary";
  /** Has the host offer the task. */
  request: PanelRequest;
  /** More buttons, for while the offer stands. */
  children?: ComponentChildren;
}

function ProgressBar(progress: Progress): VNode {
  const { done, total, slowdown } = progress;
  return (
    <>
      <Meter share={total === 0 ? 0 : done / total} />
      <span role="status">{describeProgress(progress)}</span>
      {slowdown && <span class="muted">{slowdownSentence(slowdown)}</span>}
    </>
  );
}

/** One button leads from the estimate to Start and Stop, so that it keeps the keyboard's focus. */
export function TaskControls(props: TaskControlsProps): VNode | null {
  const { kind, title, icon, look = "secondary", request, children } = props;
  const { task, act } = useTask();
  const own = task?.kind === kind ? task : undefined;
  const place = useRef<HTMLDivElement>(null);
  // A command can make the offer, which may then be out of sight.
  useLayoutEffect(() => {
    if (own?.phase === "planned") place.current?.scrollIntoView({ block: "nearest" });
  }, [own?.phase]);
  if (!own && task?.phase === "running") return null;
  const planned = own?.phase === "planned" ? own : undefined;

  function mainButton(): VNode {
    if (planned) {
      return (
        <Button look="primary" icon="play" onClick={() => act({ method: "startTask" })}>
          Start
        </Button>
      );
    }
    if (own?.phase === "running") {
      return (
        <Button look="secondary" icon="debug-stop" onClick={() => act({ method: "stopTask" })}>
          Stop
        </Button>
      );
    }
    return (
      <Button
        look={look}
        icon={icon}
        title="Shows the cost first"
        busy={own !== undefined}
        onClick={() => act(request)}
      >
        {title}
      </Button>
    );
  }

  return (
    <div class="actions" ref={place}>
      {mainButton()}
      {planned && children}
      {planned && <Button onClick={() => act({ method: "stopTask" })}>Cancel</Button>}
      {planned && (
        <p class="offer" role="status">
          {planned.offer}
        </p>
      )}
      {own?.phase === "running" && own.progress && <ProgressBar {...own.progress} />}
    </div>
  );
}

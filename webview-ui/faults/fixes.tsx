import type { VNode } from "preact";
import { useLayoutEffect } from "preact/hooks";
import type { RunSnapshot, ShownFault } from "../../src/protocol/messages";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { editor, onHostEvent } from "../host";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { useRerender } from "../use-rerender";

let lastFault: ShownFault | undefined;
onHostEvent((event) => {
  if (event.type === "fault") lastFault = event.fault;
});

function useFault(): ShownFault | undefined {
  const rerender = useRerender();
  useLayoutEffect(() => onHostEvent(({ type }) => type === "fault" && rerender()), [rerender]);
  return lastFault;
}

function isStopOf(run: RunSnapshot | undefined, { message }: ShownFault): boolean {
  return run?.overview.state === "stopped" && run.overview.error?.message === message;
}

function Fixes({ titles, take }: { titles: string[]; take: (title: string) => unknown }): VNode {
  return (
    <>
      {titles.map((title) => (
        <Button key={title} look="secondary" onClick={() => take(title)}>
          {title}
        </Button>
      ))}
    </>
  );
}

function FaultFixes({ id, fixes }: ShownFault): VNode {
  return <Fixes titles={fixes} take={(title) => editor.postMessage({ type: "fix", id, title })} />;
}

/** The window's last error, unless it is the stop of the run in view, whose own notice has it. */
export function FaultNotice({ run }: { run?: RunSnapshot }): VNode | null {
  const fault = useFault();
  if (!fault || isStopOf(run, fault)) return null;
  const buttons = (
    <span class="fixes">
      <FaultFixes {...fault} />
      <Button onClick={() => editor.postMessage({ type: "dismiss" })}>Dismiss</Button>
    </span>
  );
  return (
    <div class="fault">
      <Notice kind={fault.kind} action={buttons}>
        <span class="fault-text" title={fault.message}>
          <strong>{fault.lead}</strong> {fault.message}
        </span>
      </Notice>
    </div>
  );
}

/** The buttons of a stopped run. Those of a fresh stop repeat the very work that was stopped. */
export function StopFixes(): VNode {
  const fault = useFault();
  const { run } = usePanel();
  return (
    <span class="fixes">
      {fault && isStopOf(run, fault) ? <FaultFixes {...fault} /> : <StoredStopFixes />}
    </span>
  );
}

function StoredStopFixes(): VNode {
  const { act } = usePanel();
  const titles = useAnswer({ method: "stopFixes" }).result ?? [];
  return <Fixes titles={titles} take={(title) => act({ method: "fixStop", title })} />;
}

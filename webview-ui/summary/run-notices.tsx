import type { VNode } from "preact";
import {
  type BiasLine,
  biasLines,
  describeDrift,
  describeFallbacks,
  offersChats,
  OFFLINE,
  OFFLINE_NOTICE,
  describeOutdated,
} from "../../src/protocol/results";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { StopFixes } from "../faults/fixes";
import { useShowRows } from "../judge/use-show-rows";
import { usePanel } from "../panel-context";

function ChooseJudge(): VNode {
  const { act } = usePanel();
  return <Button onClick={() => act({ method: "chooseJudge" })}>Choose a judge</Button>;
}

function JudgeChats(): VNode {
  const { act } = usePanel();
  return <Button onClick={() => act({ method: "judgeChats" })}>Judge whole chats</Button>;
}

function BudgetStop({ message }: { message: string }): VNode {
  return (
    <Notice kind="warning" action={<StopFixes />}>
      <strong>Stopped at the budget.</strong> {message} What has finished is kept.
    </Notice>
  );
}

function EarlyEnd(): VNode | null {
  const { overview, standing, step, gate } = usePanel().run;
  const { state, error } = overview;
  switch (state) {
    case "stopped":
      if (error?.code === "budget") return <BudgetStop message={error.message} />;
      if (error?.code === "daily-budget") {
        return (
          <Notice kind="warning" action={<StopFixes />}>
            <strong>Stopped at the daily budget.</strong> {error.message} What has finished is kept.
          </Notice>
        );
      }
      return (
        <Notice kind="error" action={<StopFixes />}>
          <strong>The run stopped.</strong> {error?.message}
          <br />
          What has finished is kept. Once this is fixed, press Run.
        </Notice>
      );
    case "cancelled":
      return (
        <Notice kind="info">
          <strong>Cancelled.</strong> What had finished is kept. Press Run to judge the rest.
        </Notice>
      );
    case "partial":
      // The verdict line says as much, and offers to finish.
      if (standing?.stop && step === "finish") return null;
      // A gate's stages say which rows the judge was not needed for.
      if (gate) return null;
      return (
        <Notice kind="info">
          <strong>Partial run.</strong> A save or a gate judges only so many rows. Press Run to
          finish.
        </Notice>
      );
    case "unfinished":
      return (
        <Notice kind="warning">
          <strong>This run did not finish.</strong> It was interrupted, or is still going on
          elsewhere. Press Run to judge the rest.
        </Notice>
      );
    case "running":
    case "complete":
      return null;
  }
}

function BiasNotice({ kind, message, advice, filter }: BiasLine): VNode {
  const showRows = useShowRows();
  const show = filter && <Button onClick={() => showRows({ filter })}>Show</Button>;
  return (
    <Notice kind={kind} action={show}>
      {message} {advice}
    </Notice>
  );
}

export function RunNotices(): VNode {
  const { run, settings } = usePanel();
  const { notices, summary, drift } = run.overview;
  const mixed = describeFallbacks(settings.judge.model, summary);
  // A one-off shows its warnings with its verdict.
  const warnings = run.oneOff ? [] : biasLines(run.overview);
  return (
    <>
      {run.outdated && (
        <Notice kind="warning">
          <strong>
            {describeOutdated(run.outdated).replace(/^./, (first) => first.toUpperCase())} has
            changed
          </strong>{" "}
          since these verdicts. Press Run to bring them up to date.
        </Notice>
      )}
      {drift && !run.oneOff && (
        <Notice kind="info">
          <strong>{describeDrift(drift)}</strong> since this run.{" "}
          {drift.removed > 0 && "Removed rows no longer count. "}
          {drift.edited + drift.added > 0 && "Press Run to judge what has changed."}
        </Notice>
      )}
      <EarlyEnd />
      {settings.judge.model === OFFLINE && (
        <Notice kind="warning" action={<ChooseJudge />}>
          <strong>{OFFLINE_NOTICE}</strong>
        </Notice>
      )}
      {notices.map((notice) => (
        <Notice
          key={notice}
          kind={mixed.includes(notice) ? "warning" : "info"}
          action={offersChats(notice) && !run.oneOff && <JudgeChats />}
        >
          {notice}
        </Notice>
      ))}
      {warnings.map((line) => (
        <BiasNotice key={line.filter ?? line.message} {...line} />
      ))}
    </>
  );
}

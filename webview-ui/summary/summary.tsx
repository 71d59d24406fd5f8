import type { VNode } from "preact";
import { type Standing, STEP_TITLES } from "../../src/protocol/comparison";
import { describeMapping } from "../../src/protocol/results";
import { describeJudgeChange } from "../../src/protocol/trust";
import { Button } from "../components/button";
import { Icon, type Tone } from "../components/icon";
import { Notice } from "../components/notice";
import { Disagreements } from "../judge/confusion-table";
import { usePanel } from "../panel-context";
import { useAnswer } from "../use-answer";
import { CheckCounts } from "./check-counts";
import { Coverage } from "./coverage";
import { Headline } from "./headline";
import { RunNotices } from "./run-notices";

export function Summary(): VNode {
  const { Overview } = usePanel().mode;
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
    </section>
  );
}

/** How the dataset's fields were understood, if that is not plain from their names. */
function MappingLine(): VNode | null {
  const { header } = usePanel().run.overview;
  // Not every stored run has a mapping.
  const text = "mapping" in header ? describeMapping(header.mapping, header) : undefined;
  if (text === undefined) return null;
  return (
    <p class="mapping" title={text}>
      {text}
    </p>
  );
}

/** Warns when this run's judge ranks the rows unlike the previous run's. */
function JudgeChange(): VNode | null {
  const { result } = useAnswer({ method: "judges" });
  if (result?.agreement.thresholds !== "renew") return null;
  const { agreement, counts } = result;
  const show = <Disagreements counts={counts} runId={agreement.first.runId} />;
  return (
    <Notice kind="warning" action={show}>
      {describeJudgeChange(agreement)}
    </Notice>
  );
}

const LOOKS: Record<Standing["verdict"], { name: string; tone: Tone }> = {
  better: { name: "arrow-up", tone: "good" },
  worse: { name: "arrow-down", tone: "bad" },
  same: { name: "dash", tone: "muted" },
  inconclusive: { name: "question", tone: "muted" },
};

/** How the run stands against its base, and what would make that surer. */
function VerdictLine(): VNode | null {
  const { run, act, changeState } = usePanel();
  const { standing, step } = run;
  // A notice says what went wrong, and there is nothing to compare.
  if (run.overview.state === "stopped" && run.overview.summary.scored === 0) return null;
  const offer = step && !run.busy && (
    <Button onClick={() => act({ method: "takeStep", step })}>{STEP_TITLES[step]}</Button>
  );
  if (!standing) {
    if (step !== "judge-head") return null;
    return (
      <Notice kind="info" action={offer}>
        There is no earlier run to compare with.
      </Notice>
    );
  }
  const { verdict, change, stop, against, doubt } = standing;
  return (
    <p class="verdict-line" role="status">
      <button
        type="button"
        class="verdict-link"
        title="Show the rows that moved"
        onClick={() => changeState({ tab: "compare", baseId: undefined })}
      >
        <Icon {...LOOKS[verdict]} /> <strong>{change}</strong>
      </button>{" "}
      {[against, stop ?? []].flat().join(", ")}. {doubt && <span class="muted">{doubt} </span>}
      {offer}
    </p>
  );
}

import type { VNode } from "preact";
import { type Standing, STEP_TITLES } from "../../src/protocol/comparison";
import { Button } from "../components/button";
import { Icon, type Tone } from "../components/icon";
import { Notice } from "../components/notice";
import { usePanel } from "../panel-context";

const LOOKS: Record<Standing["verdict"], { name: string; tone: Tone }> = {
  better: { name: "arrow-up", tone: "good" },
  worse: { name: "arrow-down", tone: "bad" },
  same: { name: "dash", tone: "muted" },
  inconclusive: { name: "question", tone: "muted" },
};

/** How the run stands against its base, and what would make that surer. */
export function VerdictLine(): VNode | null {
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

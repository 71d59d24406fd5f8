import type { VNode } from "preact";
import { plural } from "../../src/protocol/results";
import { Button } from "../components/button";
import { Notice } from "../components/notice";
import { usePanel } from "../panel-context";

/** Counts down the labels that teaching the judge has asked for. */
export function TeachingGoal(props: { labelled: number; leave: () => void }): VNode | null {
  const { state, act } = usePanel();
  const { labelled, leave } = props;
  if (!state.goal) return null;
  const { why, needed } = state.goal;
  if (labelled < needed) {
    const left = `${plural(needed - labelled, "more label")} to teach the judge.`;
    return <Notice kind="info">{labelled === 0 ? why : left}</Notice>;
  }
  const teach = (): void => {
    leave();
    void act({ method: "teach" });
  };
  return (
    <Notice kind="info" action={<Button onClick={teach}>Teach the judge…</Button>}>
      That is enough to try. More labels give a surer answer.
    </Notice>
  );
}

import type { VNode } from "preact";
import { formatInterval, formatPercent, plural } from "../../src/protocol/results";
import { describeCorrected } from "../../src/protocol/trust";
import { Button } from "../components/button";
import { usePanel } from "../panel-context";
import { Figure } from "./figure";

/** Stands beside the raw figure of that measure, once the run has a label. */
export function CorrectedFigure({ measure }: { measure: "pass" | "win" }): VNode | null {
  const { run, changeState } = usePanel();
  const { labels } = run;
  if (labels.status !== "read" || labels.agreement.rows === 0) return null;
  const rate = labels.corrected;
  if (rate.measure !== measure || rate.status === "too-few-rows") return null;
  const label = `Corrected ${measure} rate`;
  const meaning = describeCorrected(rate);
  if (rate.status === "corrected") {
    const figure = {
      text: formatPercent(rate.value),
      range: formatInterval(rate.interval, formatPercent),
    };
    return <Figure {...{ label, meaning, figure }} />;
  }
  return (
    <Figure label={label} meaning={meaning} figure={undefined}>
      <Button onClick={() => changeState({ queue: "random" })}>
        needs {plural(rate.needed, "more label")}
      </Button>
    </Figure>
  );
}

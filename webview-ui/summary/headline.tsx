import type { VNode } from "preact";
import type { VerdictKind } from "../../src/protocol/results";
import { usePanel } from "../panel-context";
import { CorrectedFigure } from "./corrected-figure";
import { Figure } from "./figure";

const MEANINGS: Record<VerdictKind, string> = {
  score: "The mean of the scored rows",
  winner: "Rows in which B beats A, with a tie as half a win",
  place: "The share of its games that the candidate wins, with a tie as half a win",
};

export function Headline(): VNode {
  const { run, settings, mode } = usePanel();
  const { kind, title, unit, score, passRate, ordersAgree, labelAccuracy } = run.model;
  const outOf = unit === "share" ? undefined : `/ ${unit.max}`;
  return (
    <div class="headline">
      <Figure label={title} meaning={MEANINGS[kind]} figure={score} unit={outOf} />
      <CorrectedFigure measure="win" />
      <Figure label="Pass rate" meaning={mode.describePass(settings)} figure={passRate} />
      <CorrectedFigure measure="pass" />
      {ordersAgree && (
        <Figure
          label="Orders agree"
          meaning="Rows whose verdict is the same whichever answer the judge sees first"
          figure={ordersAgree}
          plain
        />
      )}
      {labelAccuracy && (
        <Figure
          label="Label accuracy"
          meaning="Single judgments that equal the row's label"
          figure={labelAccuracy}
          plain
        />
      )}
    </div>
  );
}

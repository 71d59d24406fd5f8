import type { VNode } from "preact";
import { formatPercent } from "../../src/protocol/results";
import { usePanel } from "../panel-context";
import { CorrectedFigure } from "./corrected-figure";
import { Figure } from "./figure";

export function Headline(): VNode {
  const { run, settings, mode } = usePanel();
  const { passRate, passInterval, positionAgreement, labelAccuracy } = run.overview.summary;
  const { MainFigure, describePass } = mode;
  return (
    <div class="headline">
      <MainFigure />
      <CorrectedFigure measure="win" />
      <Figure
        label="Pass rate"
        meaning={describePass(settings)}
        value={passRate}
        interval={passInterval}
        format={formatPercent}
      />
      <CorrectedFigure measure="pass" />
      {positionAgreement !== null && (
        <Figure
          label="Orders agree"
          meaning="Rows whose verdict is the same whichever answer the judge sees first"
          value={positionAgreement}
          format={formatPercent}
        />
      )}
      {labelAccuracy !== null && (
        <Figure
          label="Label accuracy"
          meaning="Single judgments that equal the row's label"
          value={labelAccuracy}
          format={formatPercent}
        />
      )}
    </div>
  );
}

import type { ComponentChildren, VNode } from "preact";
import {
  type Figure as Shown,
  formatInterval,
  formatPercent,
  plural,
  type VerdictKind,
} from "../../src/protocol/results";
import { describeCorrected } from "../../src/protocol/trust";
import { Button } from "../components/button";
import { usePanel } from "../panel-context";

const MEANINGS: Record<VerdictKind, string> = {
  score: "The mean of the scored rows",
  winner: "Rows in which B beats A, with a tie as half a win",
  place: "The share of its games that the candidate wins, with a tie as half a win",
};

export function Headline(): VNode {
  const { run, settings, mode } = usePanel();
  const { kind, title, unit, score, passRate, ordersAgree, labelAccuracy, classification } =
    run.model;
  if (settings.classify) {
    return (
      <div class="headline">
        <Figure
          label="Accuracy"
          meaning="Scored rows that get the right class"
          figure={classification?.accuracy}
        />
        <Figure
          label="Macro F1"
          meaning="The mean F1 of the classes, in which a rare class counts as much as a common one"
          figure={classification?.macroF1}
        />
        {run.overview.summary.checks && (
          <Figure label="Pass rate" meaning={mode.describePass(settings)} figure={passRate} />
        )}
      </div>
    );
  }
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

/** Stands beside the raw figure of that measure, once the run has a label. */
function CorrectedFigure({ measure }: { measure: "pass" | "win" }): VNode | null {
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

interface FigureProps {
  label: string;
  /** What the figure means, for its tooltip. */
  meaning: string;
  figure: Pick<Shown, "text" | "range"> | undefined;
  unit?: string;
  /** It is a plain share, which never has an interval. */
  plain?: boolean;
  /** Stands in the interval's place. */
  children?: ComponentChildren;
}

function Figure({ label, meaning, figure, unit, plain, children }: FigureProps): VNode {
  return (
    <div class="figure" role="group" aria-label={label} title={meaning}>
      <span class="figure-label">{label}</span>
      <span class="figure-value">
        <strong>{figure?.text ?? "–"}</strong>
        {figure && unit && <span class="muted"> {unit}</span>}
      </span>
      {figure && !plain && (
        <span class="figure-interval" title="95% confidence interval">
          {figure.range ?? "too few rows to tell"}
        </span>
      )}
      {children && <span class="figure-interval">{children}</span>}
    </div>
  );
}

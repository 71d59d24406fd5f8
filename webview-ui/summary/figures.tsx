import type { VNode } from "preact";
import {
  type Figure,
  formatInterval,
  formatPercent,
  type VerdictKind,
} from "../../src/protocol/results";
import { describeCorrected } from "../../src/protocol/trust";
import { type Panel, usePanel } from "../panel-context";

const MEANINGS: Record<VerdictKind, string> = {
  score: "The mean of the scored rows",
  winner: "Rows in which B beats A, with a tie as half a win",
  place: "The share of its games that the candidate wins, with a tie as half a win",
};

export interface RunFigure {
  label: string;
  /** What the figure means, for its tooltip. */
  meaning: string;
  figure: Pick<Figure, "text" | "range"> | undefined;
  /** As in "/ 10". */
  outOf?: string;
  /** What follows it in the headline, as in "pass". Without that, it is in the breakdown alone. */
  short?: string;
  /** It is a plain share, which never has an interval. */
  plain?: boolean;
}

/** The run's figures, the most important first. */
export function figuresOf(panel: Panel): RunFigure[] {
  const { run, settings, mode } = panel;
  const { kind, title, unit, score, ordersAgree, labelAccuracy, classification } = run.model;
  const passRate: RunFigure = {
    label: "Pass rate",
    meaning: mode.describePass(settings),
    figure: run.model.passRate,
    short: "pass",
  };
  if (settings.classify) {
    return [
      {
        label: "Accuracy",
        meaning: "Scored rows that get the right class",
        figure: classification?.accuracy,
        short: "accuracy",
      },
      {
        label: "Macro F1",
        meaning: "The mean F1 of the classes, in which a rare class counts as much as a common one",
        figure: classification?.macroF1,
        short: "macro F1",
      },
      ...(run.overview.summary.checks ? [passRate] : []),
    ];
  }
  const outOf = unit === "share" ? undefined : `/ ${unit.max}`;
  const shares: RunFigure[] = [
    {
      label: "Orders agree",
      meaning: "Rows whose verdict is the same whichever answer the judge sees first",
      figure: ordersAgree,
      plain: true,
    },
    {
      label: "Label accuracy",
      meaning: "Single judgments that equal the row's label",
      figure: labelAccuracy,
      plain: true,
    },
  ];
  const mean: RunFigure = {
    label: title,
    meaning: MEANINGS[kind],
    figure: score,
    outOf,
    short: outOf ?? title.replace(/^Win/, "win"),
  };
  return [
    ...(run.model.isPassRate ? [] : [mean]),
    ...corrected(panel, "win"),
    passRate,
    ...corrected(panel, "pass"),
    ...shares.filter(({ figure }) => figure),
  ];
}

/** Follows the raw figure of that measure, once the run has enough labels. */
function corrected({ run: { labels } }: Panel, measure: "pass" | "win"): RunFigure[] {
  const rate = labels.status === "read" ? labels.corrected : undefined;
  if (rate?.status !== "corrected" || rate.measure !== measure) return [];
  const figure = {
    text: formatPercent(rate.value),
    range: formatInterval(rate.interval, formatPercent),
  };
  const label = `Corrected ${measure} rate`;
  return [{ label, meaning: describeCorrected(rate), figure, short: "corrected" }];
}

export function Figures(): VNode {
  return (
    <dl class="tiles">
      {figuresOf(usePanel()).map(({ label, meaning, figure, outOf, plain }) => (
        <div key={label} title={meaning}>
          <dt>{label}</dt>
          <dd>
            <strong>{figure?.text ?? "–"}</strong>
            {figure && outOf && <span class="muted"> {outOf}</span>}
          </dd>
          {figure && !plain && (
            <dd class="tile-interval" title="95% confidence interval">
              {figure.range ?? "too few rows to tell"}
            </dd>
          )}
        </div>
      ))}
    </dl>
  );
}

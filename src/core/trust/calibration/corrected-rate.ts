import { type ModeName, MODES } from "../../modes/modes";
import type { Estimate } from "../../stats/agreement";
import { mean } from "../../stats/describe";
import { meanInterval } from "../../stats/interval";
import { type LabelledValue, poweredMean } from "../../stats/prediction-powered";
import type { RandomSample } from "./random-sample";
import type { CorrectedRate } from "./report";
import { classOf, type LabelledRow, pointsOf, verdictOf } from "./row-labels";
import { testedVerdict } from "./taught-labels";

/** No interval can be had from fewer. */
const FEWEST_ROWS = 2;

export function correctedRate(
  rows: LabelledRow[],
  { drawn, waiting, needed, apart = [] }: RandomSample,
  mode: ModeName,
): CorrectedRate {
  const inSample = new Set([...drawn, ...apart]);
  const others = rows.filter((row) => !inSample.has(row)).map(judgedPoints);
  const skipped = drawn.filter(({ label }) => !label).map(judgedPoints);
  const heldAgainst = (verdict: typeof verdictOf): LabelledValue[] =>
    drawn.flatMap(({ label, summary }) =>
      label ? { label: pointsOf(classOf(label)), judged: pointsOf(verdict(summary)) } : [],
    );
  const labelled = heldAgainst(testedVerdict);
  const facts = {
    measure: MODES[mode].verdictKind === "winner" ? "win" : "pass",
    raw: rows.length === 0 ? null : plainMean(rows.map(judgedPoints)),
    labels: labelled.length,
    skipped: skipped.length,
    waiting,
  } as const;
  if (rows.length - apart.length < FEWEST_ROWS) return { ...facts, status: "too-few-rows" };
  const short = needed > 0 ? needed : FEWEST_ROWS - labelled.length;
  if (short > 0) return { ...facts, status: "too-few-labels", needed: short };

  const estimate = poweredMean(labelled, others.concat(skipped));
  // People skip the hard rows, so the interval must hold whatever their labels would have been.
  const extremes = (skipped.length === 0 ? [] : [0, 1]).flatMap((label) => {
    const filled = labelled.concat(skipped.map((judged) => ({ label, judged })));
    return poweredMean(filled, others).interval;
  });
  // The judges of the folds may lean otherwise than the run's, which gave the other rows' verdicts.
  const ofRun = poweredMean(heldAgainst(verdictOf), others.concat(skipped)).interval;
  const ends = [...estimate.interval, ...extremes, ...ofRun];
  return {
    ...facts,
    status: "corrected",
    ...estimate,
    interval: [Math.min(...ends), Math.max(...ends)],
    labelsAlone: plainMean(labelled.map(({ label }) => label)),
  };
}

function judgedPoints({ summary }: LabelledRow): number {
  return pointsOf(verdictOf(summary));
}

function plainMean(values: number[]): Estimate {
  return { value: mean(values), interval: meanInterval(values) };
}

// Prediction-powered inference with a tuned weight (PPI++), for a mean of values in 0..1.

import { mean, standardDeviation, sum } from "./describe";
import { type Interval, Z_95 } from "./interval";

export interface LabelledValue {
  label: number;
  judged: number;
}

export interface PoweredMean {
  value: number;
  /** 95%. */
  interval: Interval;
  /** How far it leans on the judge: 0 is the labels alone. */
  weight: number;
}

/**
 * A small sample often holds none of the judge's mistakes, and the plain interval then has no
 * width. So, as in `meanInterval`, it is taken after adding about one row of each extreme kind.
 */
const EXTRA_ROWS: LabelledValue[] = [0, 1].flatMap((label) =>
  [0, 1].map((judged) => ({ label, judged })),
);
const EXTRA_OF_EACH = Z_95 ** 2 / EXTRA_ROWS.length;

/** `labelled` is a random sample of the rows, and `unlabelled` the judge's values for the rest. */
export function poweredMean(
  labelled: readonly LabelledValue[],
  unlabelled: readonly number[],
): PoweredMean {
  const weight = tunedWeight(labelled, unlabelled);
  const residual = ({ label, judged }: LabelledValue): number => label - weight * judged;
  const predicted = weight === 0 ? 0 : weight * mean(unlabelled);
  const value = toShare(predicted + mean(labelled.map(residual)));

  const count = labelled.length + Z_95 ** 2;
  const paddedMean = (of: (row: LabelledValue) => number): number =>
    (sum(labelled.map(of)) + EXTRA_OF_EACH * sum(EXTRA_ROWS.map(of))) / count;
  const correction = paddedMean(residual);
  const fromLabels = paddedMean((row) => (residual(row) - correction) ** 2) / count;
  const fromJudge = weight === 0 ? 0 : varianceOfAll(labelled, unlabelled) / unlabelled.length;
  const reach = Z_95 * Math.sqrt(fromLabels + weight ** 2 * fromJudge);
  const centre = predicted + correction;
  return { value, interval: [toShare(centre - reach), toShare(centre + reach)], weight };
}

/** The weight that makes the variance least. */
function tunedWeight(labelled: readonly LabelledValue[], unlabelled: readonly number[]): number {
  const variance = varianceOfAll(labelled, unlabelled);
  if (unlabelled.length === 0 || variance === 0) return 0;
  const meanLabel = mean(labelled.map(({ label }) => label));
  const covariance = mean(labelled.map(({ label, judged }) => (label - meanLabel) * judged));
  return toShare(covariance / ((1 + labelled.length / unlabelled.length) * variance));
}

function varianceOfAll(labelled: readonly LabelledValue[], unlabelled: readonly number[]): number {
  return (standardDeviation(labelled.map(({ judged }) => judged).concat(unlabelled)) ?? 0) ** 2;
}

function toShare(value: number): number {
  return Math.min(1, Math.max(0, value));
}

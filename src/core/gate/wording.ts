// How a gate is put into words, so that the terminal, the panel and the reports say the same.

import type { Progress } from "../runs/progress";
import { formatPercent, formatScore, plural } from "../runs/wording";
import { denormalise } from "../scale";
import type { Measure, StageName, StageStatus } from "./report";

export const STAGE_TITLES: Record<StageName, string> = {
  checks: "Checks",
  metrics: "Metrics",
  judge: "Judge",
  tournament: "Tournament",
};

export const STATUS_TITLES: Record<StageStatus, string> = {
  passed: "Passed",
  failed: "Failed",
  inconclusive: "Inconclusive",
  skipped: "Skipped",
};

/** A normalised value, as people see this measure. */
export function formatMeasure(value: number, { scale }: Pick<Measure, "scale">): string {
  return scale ? formatScore(value, scale) : formatPercent(value);
}

/** Two values, with as many places as it takes to tell them apart. */
export function formatApart(
  first: number,
  second: number,
  measure: Pick<Measure, "scale">,
): [string, string] {
  const { scale } = measure;
  const exact = (value: number, places: number): string =>
    scale ? denormalise(value, scale).toFixed(places + 1) : `${(value * 100).toFixed(places)}%`;
  let shown: [string, string] = [formatMeasure(first, measure), formatMeasure(second, measure)];
  for (let places = 1; places <= 3 && first !== second && shown[0] === shown[1]; places++) {
    shown = [exact(first, places), exact(second, places)];
  }
  return shown;
}

export function formatPValue(pValue: number): string {
  return pValue < 0.001 ? "p < 0.001" : `p = ${pValue.toFixed(3)}`;
}

/** Its figures, without its title: `8.1 → 7.2 on 200 rows, p = 0.004, floor 7.0`. */
export function describeMeasure(measure: Measure): string {
  const { mean, rows, floor, change } = measure;
  const shown = (value: number): string => formatMeasure(value, measure);
  const parts: string[] = [];
  if (mean !== null && rows !== change?.paired) {
    parts.push(`${shown(mean)} on ${plural(rows, "row")}`);
  }
  if (change) {
    const { before, after, paired, pValue } = change;
    parts.push(`${shown(before)} → ${shown(after)} on ${plural(paired, "row")}`);
    if (pValue !== null) parts.push(formatPValue(pValue));
  }
  if (floor !== null) parts.push(`floor ${shown(floor)}`);
  return parts.join(", ");
}

/** A gate runs each row's checks and metrics as soon as it has the row's output. */
export function gateStageOf({ stage }: Progress): StageName {
  return stage === "outputs" ? "checks" : stage;
}

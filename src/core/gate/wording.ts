// How a gate is put into words, so that the terminal, the panel and the reports say the same.

import type { Progress } from "../runs/progress";
import { formatPercent, formatRowScore, formatScore, plural } from "../runs/wording";
import { denormalise } from "../scale";
import type { Change, Measure, Stage, StageName, StageStatus } from "./report";

export const STAGE_TITLES: Record<StageName, string> = {
  checks: "Checks",
  metrics: "Metrics",
  judge: "Judge",
  tournament: "Tournament",
};

/** A status as people see it: an inconclusive drop is either ordinary noise, or worth a look. */
export type ShownStatus = StageStatus | "noise";

type Part = Pick<Stage, "status" | "noise">;

export const STATUS_TITLES: Record<ShownStatus, string> = {
  passed: "Passed",
  failed: "Failed",
  inconclusive: "Worth a look",
  noise: "Within noise",
  skipped: "Skipped",
};

const GRAVEST_FIRST: ShownStatus[] = ["failed", "inconclusive", "noise", "passed"];

export function shownStatus({ status, noise }: Part): ShownStatus {
  return noise ? "noise" : status;
}

/** The stages or measures that decide what is said of them all. */
export function decidingParts<One extends Part>(parts: One[]): One[] {
  const groups = GRAVEST_FIRST.map((shown) => parts.filter((part) => shownStatus(part) === shown));
  return groups.find((group) => group.length > 0) ?? [];
}

/** A normalised value, as people see this measure. */
export function formatMeasure(value: number, { scale }: Pick<Measure, "scale">): string {
  return scale ? formatScore(value, scale) : formatPercent(value);
}

/** The same for one row's value, which on a binary scale is "Pass" or "Fail". */
export function formatRowMeasure(value: number, { scale }: Pick<Measure, "scale">): string {
  return scale ? formatRowScore(value, scale) : formatPercent(value);
}

/** Two values, with as many places as it takes to tell them apart. */
export function formatApart(
  first: number,
  second: number,
  measure: Pick<Measure, "scale">,
): [string, string] {
  const { scale } = measure;
  const exact = (value: number, places: number): string =>
    scale && !scale.share
      ? denormalise(value, scale).toFixed(places + 1)
      : `${(value * 100).toFixed(places)}%`;
  let shown: [string, string] = [formatMeasure(first, measure), formatMeasure(second, measure)];
  for (let places = 1; places <= 3 && first !== second && shown[0] === shown[1]; places++) {
    shown = [exact(first, places), exact(second, places)];
  }
  return shown;
}

export function formatPValue(pValue: number): string {
  return pValue < 0.001 ? "p < 0.001" : `p = ${pValue.toFixed(3)}`;
}

/** A collapse fails whatever its p-value, which would only mislead. */
export function describeTest({ pValue, plunged }: Change): string[] {
  if (plunged !== undefined) return ["a collapse"];
  return pValue === null ? [] : [formatPValue(pValue)];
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
    const { before, after, paired } = change;
    parts.push(`${shown(before)} → ${shown(after)} on ${plural(paired, "row")}`);
    parts.push(...describeTest(change));
  }
  if (floor !== null) parts.push(`floor ${shown(floor)}`);
  return parts.join(", ");
}

/** A gate runs each row's checks and metrics as soon as it has the row's output. */
export function gateStageOf({ stage }: Progress): StageName {
  return stage === "outputs" ? "checks" : stage;
}

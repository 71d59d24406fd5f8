// What the gate's rules go by. It is data alone, so a stored or merged run is gated with no call.

import { checkNames } from "../checks/check-name";
import { underCurrentIds } from "../datasets/match-rows";
import type { RowPlace } from "../datasets/row";
import type { RunHeader } from "../runs/run";
import type { RowSummary, RunOverview } from "../runs/view";
import type { JudgingSettings } from "../suite/settings";
import type { Baseline, BaselineRow } from "./baseline-file";
import { matchBaseline } from "./match-baseline";
import type { GateRules } from "./rules";

export interface GatedRun extends Pick<RunOverview, "state" | "error"> {
  header: Pick<
    RunHeader,
    "runId" | "dataset" | "settings" | "promptVersion" | "subset" | "subject" | "classes"
  >;
  rows: RowSummary[];
}

export interface Evidence {
  rules: GateRules;
  run: GatedRun;
  /** Every row of the dataset, whether the run took it or not. */
  datasetRows: Omit<RowPlace, "endLine">[];
  baseline: Baseline | undefined;
  /** The name that the baseline has, or would have. */
  baselineFile: string;
  /** Whether the user chose the judge. */
  judgeNamed: boolean;
  /** Production is A, and the run's own outputs are B. */
  tournament?: GatedRun;
  /** By their hashes, deleted rows as an earlier run had them. They only serve to name those. */
  formerRows?: ReadonlyMap<string, Pick<RowSummary, "line" | "preview">>;
}

export interface RowPair {
  row: RowSummary;
  old: BaselineRow | undefined;
}

/**
 * The baseline's rows, under the ids that they have in the dataset now. They are matched with the
 * whole dataset, so a sample meets the same rows as a whole run does.
 */
export function baselineRows({ baseline, datasetRows, run }: Evidence): BaselineRow[] {
  if (!baseline) return [];
  const { matches } = matchBaseline(baseline.rows, datasetRows, run.rows);
  return underCurrentIds(baseline.rows, datasetRows, matches);
}

/** In file order, as rows finish in any order and a sum of floats must not depend on it. */
export function pairWithBaseline(evidence: Evidence): RowPair[] {
  const olds = new Map(baselineRows(evidence).map((row) => [row.id, row]));
  return evidence.run.rows
    .toSorted((first, second) => first.line - second.line || (first.id < second.id ? -1 : 1))
    .map((row) => ({ row, old: olds.get(row.id) }));
}

/** As a baseline keeps it. */
export function rounded(value: number): number {
  return Math.round(value * 1e4) / 1e4;
}

/** The baseline's checks that the suite no longer has. */
export function removedChecks(settings: JudgingSettings, baseline: Baseline | undefined): string[] {
  const current = checkNames(settings);
  return baseline?.checks.filter((name) => !current.includes(name)) ?? [];
}

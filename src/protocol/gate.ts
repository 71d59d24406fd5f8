// A gate or a baseline, as far as the panel's page needs it.

import type { BaselineReport, GateReport, StageName } from "../core/gate/report";

export type { GateReport, GateRow, Stage, StageStatus } from "../core/gate/report";
export { describeMeasure, STAGE_TITLES, STATUS_TITLES } from "../core/gate/wording";

/** What a run was made for, and what came of it. */
export type ShownGate =
  | { kind: "gating"; stage: StageName }
  | { kind: "gate"; report: GateReport }
  | { kind: "setting" }
  | { kind: "baseline"; report: BaselineReport };

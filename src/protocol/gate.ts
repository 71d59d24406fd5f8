// A gate or a baseline, as far as the panel's page needs it.

import type { BaselineReport, GateReport, StageName } from "../core/gate/report";

export type { GateReport, GateRow, Stage } from "../core/gate/report";
export {
  describeMeasure,
  type ShownStatus,
  shownStatus,
  STAGE_TITLES,
  STATUS_TITLES,
} from "../core/gate/wording";

/** What a run was made for, and what came of it. */
export type ShownGate =
  | { kind: "gating"; stage: StageName }
  /** `changed` names what is no longer as the gate saw it, as in "the prompt". */
  | { kind: "gate"; report: GateReport; changed: string[] }
  /** It ended early, so it says nothing of the answers. */
  | { kind: "stopped"; why: string }
  /** The user chose to keep the old baseline. */
  | { kind: "kept"; headline: string }
  | { kind: "setting" }
  | { kind: "baseline"; report: BaselineReport };

import type { HistoryLine } from "../../core/runs/line";
import type { AlignmentFacts } from "../../core/trust/alignment/report";
import type { RunPlan } from "../plan/plan";
import type { DatasetRequest } from "../run/task";
import type { Workspace } from "../workspace/workspace";

/** `overrides.writer`, or the suite's `writer`, names the model that writes the guidelines. */
export interface AlignRequest extends DatasetRequest {
  workspace: Workspace;
  cache?: "use" | "off";
  /** Whose outputs were labelled. Default: the first variant's. */
  line?: HistoryLine;
  /** Decides which labels are tested with which guidelines. Default: 0. */
  seed?: number;
}

export interface AlignPlan extends AlignmentFacts {
  run: RunPlan;
}

import type { Focus, ImprovementFacts, ImproveWarning } from "../../core/improve/report";
import type { HistoryLine } from "../../core/runs/line";
import type { RunPlan } from "../plan/plan";
import type { DatasetRequest } from "../run/task";
import type { Workspace } from "../workspace/workspace";

/** `overrides.writer`, or the suite's `writer`, names the model that writes the edits. */
export interface ImproveRequest extends DatasetRequest {
  workspace: Workspace;
  cache?: "use" | "off";
  /** Chooses among several variants, as `overrides.prompt` and `overrides.target` also can. */
  line?: HistoryLine;
  /** Decides the split, and the order in which rows are taken. Default: 0. */
  seed?: number;
  focus?: Focus;
}

export interface ImprovePlan extends ImprovementFacts {
  run: RunPlan;
  /** The prompt's file: its absolute path, and its whole text. */
  original: { path: string; text: string };
  /** A hash of each test input, which follows its text and not its id or line. */
  testInputs: string[];
  /** The same for the training and validation rows. */
  searchedInputs: string[];
  /** What to know before spending: that the test rows are wearing out. */
  warnings: ImproveWarning[];
}

// What the panel's page needs to show work that calls a model and is not a run.

import type { Progress } from "../core/runs/progress";
import type { DiagnosticKind } from "../core/trust/diagnostics/diagnostic";

export type { Progress };
export { slowdownSentence } from "../core/runs/progress";
export { describeProgress } from "../core/trust/diagnostics/titles";

export type TaskKind = DiagnosticKind | "align" | "failures" | "judges" | "generate" | "improve";

export interface TaskTerms {
  /** What the task would do, and what that costs. */
  offer: string;
  /** For a task that draws rows: how many it has drawn, and how many there are. */
  rows?: number;
  available?: number;
}

/** A dataset has one such task at a time. */
export type TaskActivity = { kind: TaskKind } & (
  | { phase: "planning" }
  | ({ phase: "planned" } & TaskTerms)
  | { phase: "running"; progress?: Progress }
);

/** How far a task has come. The counts of rows are those of its current stage. */
export interface Progress {
  /** Most tasks take each row to its verdict in one stage, `judge`. */
  stage: "outputs" | "judge" | "tournament";
  done: number;
  total: number;
  errors: number;
  /** How much longer a server has asked the task to wait. */
  pauseMs: number;
}

export interface TrajectoryFinding {
  matches: boolean;
  /** The result, as a sentence. */
  reason: string;
}

export interface AgentFindings {
  mode: "agent";
  /** Absent where the row expects no calls. */
  trajectory?: TrajectoryFinding;
}

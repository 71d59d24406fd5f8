export interface Votes {
  yes: number;
  no: number;
}

export interface StatementFinding {
  id: string;
  text: string;
  /** More samples said yes than no. */
  met: boolean;
  votes: Votes;
  /** From the first sample that voted as the statement was decided. */
  reason: string;
}

export interface RubricFindings {
  mode: "rubric";
  statements: StatementFinding[];
}

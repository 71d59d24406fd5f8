export interface StatementFinding {
  id: string;
  text: string;
  met: boolean;
  votes: { yes: number; no: number };
  reason: string;
}

export interface RubricFindings {
  mode: "rubric";
  statements: StatementFinding[];
}

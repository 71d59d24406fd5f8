import {
  type DecidedStatement,
  type FindingsReader,
  passOrFail,
  votesInBrackets,
} from "../../judging/findings";

export type Votes = DecidedStatement["votes"];

/**
 * It is met if more samples said yes than no. Its reason is from the first sample that voted as
 * it was decided.
 */
export interface StatementFinding extends DecidedStatement {
  id: string;
}

export interface RubricFindings {
  mode: "rubric";
  statements: StatementFinding[];
}

export const rubricFindings: FindingsReader<RubricFindings> = {
  report({ statements }) {
    const lines = statements.map((statement) => ({
      text: statement.text + votesInBrackets(statement),
      mark: passOrFail(statement.met),
      reason: statement.reason,
    }));
    return { sections: [{ lines }] };
  },
  statements: ({ statements }) => statements,
};

import type { FindingsReader } from "../../judging/findings";
import { rubricFindings, type StatementFinding } from "../rubric/findings";

export interface TurnAtFault {
  /** Counts the user's and the assistant's turns, from 1. */
  turn: number;
  reason: string;
}

export interface ConversationFindings {
  mode: "conversation";
  /** Absent where the judge named none. */
  fault?: TurnAtFault;
  /** Only where a rubric was judged. */
  statements?: StatementFinding[];
}

/** The verdict's feedback tells of the turn at fault. */
export const conversationFindings: FindingsReader<ConversationFindings> = {
  report: ({ statements = [] }, scale) =>
    rubricFindings.report({ mode: "rubric", statements }, scale),
  statements: ({ statements }) => statements,
  turnAtFault: ({ fault }) => fault?.turn,
};

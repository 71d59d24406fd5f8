// Contexts and references are counted from 1, in the row's order.
import type { FindingLine, FindingsReader } from "../../judging/findings";

/** Where a passage stands in a text, in UTF-16 units. The end is not part of it. */
export type TextSpan = [start: number, end: number];

export interface Claim {
  text: string;
  supported: boolean;
  /** The contexts that support it, or else any that contradict it. */
  contexts: number[];
  reason: string;
  /** The words of the answer that make the claim. Absent where the judge's quote is not there. */
  span?: TextSpan;
}

export interface ContextFinding {
  id: number;
  relevant: boolean;
  reason: string;
}

export interface ReferenceStatement {
  text: string;
  covered: boolean;
  contexts: number[];
  reason: string;
}

/** Each list is absent where the judge was not asked for it. */
export interface RagFindings {
  mode: "rag";
  claims?: Claim[];
  /** In rank order. */
  contexts?: ContextFinding[];
  /** Those of the reference that the contexts cover best. */
  statements?: ReferenceStatement[];
  /** Which reference that is. Blank ones are not counted. */
  reference?: number;
  /** Why a criterion has no score, by its name. */
  notApplicable: Record<string, string>;
}

/** What holds is shown with its sources, and what does not with the reason. */
function evidenceLine(
  { text, contexts, reason }: Claim | ReferenceStatement,
  holds: boolean,
): FindingLine {
  if (!holds) return { text, mark: "fail", reason };
  return { text: `${text} [context ${contexts.join(", ")}]`, mark: "pass" };
}

function contextLine({ id, relevant, reason }: ContextFinding): FindingLine {
  if (!relevant) return { text: `Context ${id} is not relevant`, mark: "fail", reason };
  return { text: `Context ${id} is relevant`, mark: "pass" };
}

export const ragFindings: FindingsReader<RagFindings> = {
  report: ({ claims = [], contexts = [], statements = [] }) => ({
    sections: [
      {
        title: "Claims that the contexts must support",
        lines: claims.map((claim) => evidenceLine(claim, claim.supported)),
      },
      { title: "Contexts", lines: contexts.map(contextLine) },
      {
        title: "Statements of the reference that the contexts must cover",
        lines: statements.map((statement) => evidenceLine(statement, statement.covered)),
      },
    ],
  }),
};

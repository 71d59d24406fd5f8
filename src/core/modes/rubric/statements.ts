import type { RowContent, Statement } from "../../datasets/row";
import { digest } from "../../hash";
import { wordsOf } from "../../text";

export type IdentifiedStatement = Statement & { id: string };

/** An id stands in the line that opens a fence, and in the reply's schema. */
export const STATEMENT_ID = /^[^"\\<>\p{Cc}\p{Zl}\p{Zp}]{1,80}$/u;
export const STATEMENT_ID_RULE = 'must be one line of up to 80 characters, without " \\ < or >';

const WORDS_IN_AN_ID = 4;
const LETTERS_IN_A_WORD = 16;

/** A made id depends on the text alone, so it holds when statements move, come or go. */
function idOf({ id, text }: Statement): string {
  if (id !== undefined) return id;
  const words = wordsOf(text)
    .slice(0, WORDS_IN_AN_ID)
    .map((word) => [...word].slice(0, LETTERS_IN_A_WORD).join(""));
  return [...words, digest(text.trim().replace(/\s+/g, " "), 6)].join("-");
}

/** The suite's statements, then the row's. One with an earlier one's id takes its place. */
export function mergeStatements(
  ofSuite: Statement[] = [],
  ofRow: Statement[] = [],
): IdentifiedStatement[] {
  const byId = new Map([...ofSuite, ...ofRow].map((statement) => [idOf(statement), statement]));
  return [...byId].map(([id, statement]) => ({ ...statement, id }));
}

/** What the judge is asked about a row. */
export function statementsFor(
  row: RowContent,
  { rubric, promptVersion }: { rubric?: Statement[]; promptVersion?: number },
): Required<Statement>[] {
  return mergeStatements(rubric, row.rubric).map((statement) => ({
    ...statement,
    // A promptfoo test passes or fails, and so needs a verdict on everything.
    allowNotApplicable: !row.test && (statement.allowNotApplicable ?? promptVersion === 2),
  }));
}

/** The position of the first statement whose own id an earlier one has, or -1. */
export function findRepeatedId(statements: Statement[]): number {
  const seen = new Set<string>();
  return statements.findIndex(({ id }) => id !== undefined && seen.size === seen.add(id).size);
}

/** What is wrong with a row's own statements, with the cure. */
export function statementsFault(statements: Statement[]): string | undefined {
  const blank = statements.findIndex(({ text }) => text.trim() === "");
  if (blank >= 0) return `Statement ${blank + 1} of "rubric" has no text. Write it, or remove it.`;
  const unfit = statements.findIndex(({ id }) => id !== undefined && !STATEMENT_ID.test(id));
  if (unfit >= 0) {
    return `The id of statement ${unfit + 1} of "rubric" ${STATEMENT_ID_RULE}. Rename it.`;
  }
  const repeated = statements[findRepeatedId(statements)]?.id;
  return repeated && `Two statements of "rubric" have the id "${repeated}". Rename one.`;
}

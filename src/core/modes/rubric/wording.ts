import type { DecidedStatement } from "../../judging/findings";
import { formatCount } from "../../runs/wording";
import { excerpt } from "../../text";

const QUOTED_LENGTH = 100;

function quoted({ text, votes }: DecidedStatement): string {
  return `"${excerpt(text, QUOTED_LENGTH)}"${votes.yes === votes.no ? " (tied vote)" : ""}`;
}

export function describeUnmet(statements: DecidedStatement[]): string | undefined {
  const unmet = statements.filter(({ met }) => !met).map(quoted);
  return unmet.length > 0 ? `Not met: ${unmet.join(", ")}.` : undefined;
}

/** A verdict's feedback, with the judge's reason after each statement that is not met. */
export function withUnmetReasons(feedback: string, statements: DecidedStatement[]): string {
  const rest = feedback.replace(describeUnmet(statements) ?? "", "").trim();
  // The feedback on a promptfoo test quotes the reason of the assertion that failed.
  const isQuoted = (reason: string): boolean => rest === feedback && rest.includes(reason);
  const explained = statements
    .filter(({ met, reason }) => !met && !isQuoted(reason))
    .map((statement) => followedBy(`Not met: ${quoted(statement)}`, statement.reason).trim());
  return [rest, ...explained].filter((part) => part !== "").reduce(followedBy, "");
}

/** A judge may leave out its full stop, and its reason would run into the next. */
function followedBy(text: string, next: string): string {
  if (text === "") return next;
  return /[\p{Sentence_Terminal}…]["'”’)]?$/u.test(text) ? `${text} ${next}` : `${text}. ${next}`;
}

/** For a row that meets all its statements. */
export function describeMet(statements: DecidedStatement[]): string {
  const [only, ...others] = statements;
  if (only && others.length === 0) return `Met: ${quoted(only)}. ${only.reason}`.trim();
  return `All ${formatCount(statements.length)} statements are met.`;
}

export interface InapplicableStatement {
  id: string;
  text: string;
  reason: string;
}

export function describeNotApplicable({ text, reason }: InapplicableStatement): string {
  return followedBy(
    `Not applicable: "${excerpt(text, QUOTED_LENGTH)}". ${reason.trim()}`,
    "",
  ).trim();
}

import { UserError } from "../errors";
import { comparesAnswers } from "../judging/mode";
import { quoteAll } from "../text";
import type { Survey } from "./survey";

/** The two fields that a row cannot do without. */
export type MainField = "input" | "output";

/** Words that make a column likely. They order the choices, and never make one. */
const LIKELY: Record<MainField, RegExp> = {
  input: /question|query|prompt|request|message|input|ask/i,
  output: /answer|reply|respon|output|completion|result/i,
};

/** A dataset that has nothing to judge, unless the user says which columns hold it. */
export class UnknownColumns extends UserError {
  constructor(
    message: string,
    readonly unknown: MainField[],
  ) {
    super(message);
  }
}

/** The fields that no row has, where there are enough columns of other names to hold them. */
export function unknownFields(survey: Survey): MainField[] {
  const { hasOutputs, hasInputs, mapping, mode, suite } = survey;
  if (mapping.shape !== undefined || comparesAnswers(mode)) return [];
  if (hasOutputs) {
    const needsInput = !hasInputs && !suite.unjudged && mode.rows.requires.includes("input");
    // Rows with checks of their own may be meant for no judge, which their own error says.
    const isAsked = needsInput && mapping.fields.checks === undefined;
    return isAsked && mapping.unused.length > 0 ? ["input"] : [];
  }
  const lacking: MainField[] = hasInputs ? ["output"] : ["input", "output"];
  return mapping.unused.length >= lacking.length ? lacking : [];
}

export function isLikely(column: string, field: MainField): boolean {
  return LIKELY[field].test(column) && (field === "output" || !LIKELY.output.test(column));
}

/** A suite's line that maps these fields, to the one likely column or else to a placeholder. */
export function fieldsLine(fields: MainField[], columns: string[]): string {
  const entries = fields.map((field) => {
    const [only, ...others] = columns.filter((column) => isLikely(column, field));
    return `${field}: ${only !== undefined && others.length === 0 ? JSON.stringify(only) : "COLUMN"}`;
  });
  return `fields: { ${entries.join(", ")} }`;
}

export function unknownColumnsAdvice(survey: Survey, name: string, suite: string): string {
  const { fields, unused } = survey.mapping;
  const unknown = unknownFields(survey);
  const lacksAnswer = unknown.includes("output");
  const answer = unknown.includes("input") ? "the question or the answer" : "the answer to judge";
  const what = lacksAnswer ? answer : "the question";
  const columns = Object.keys(fields).length > 0 ? "other columns" : "columns";
  return (
    `No column of ${name} is known to hold ${what}. Its ${columns} are ${quoteAll(unused)}. ` +
    `Say which in ${suite}, with a line such as ${fieldsLine(unknown, unused)}.` +
    (lacksAnswer
      ? " If the answers are still to be made, it needs a prompt or a target: " +
        "name them in the suite, or add --prompt FILE --target MODEL."
      : "")
  );
}

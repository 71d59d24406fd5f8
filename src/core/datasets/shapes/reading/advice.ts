import type { Ambiguity, FieldName, Mapping } from "../../mapping";
import type { Found } from "../shape";

export interface Unmapped {
  problem: string;
  ambiguity?: Ambiguity;
}

/** Beside another output, this name mostly holds the right answer. */
const ANSWER = /^(?:\w+\.)?answer$/i;

export function ambiguous(field: FieldName, rivals: Found[]): Unmapped {
  const candidates = rivals.map(({ path }) => path);
  const listed = candidates.map((candidate) => `"${candidate}"`).join(" or ");
  const answer = field === "output" ? candidates.find((path) => ANSWER.test(path)) : undefined;
  const example = candidates.find((path) => path !== answer);
  const problem =
    `The ${field} could be ${listed}. Name the right one in the suite, ` +
    `as in fields: { ${field}: ${JSON.stringify(example)} }.`;
  return {
    problem: answer ? `${problem} ${asReference(answer)}` : problem,
    ambiguity: { field, candidates },
  };
}

export function lacking(field: FieldName, path: string): Unmapped {
  return {
    problem:
      `This row has no "${path}", which the suite's fields name as the ${field}. ` +
      "Add it, or correct the suite.",
  };
}

/** A notice for a row that has no reference, while its `answer` goes unused. */
export function unusedAnswer({ fields, unused }: Mapping): string | undefined {
  if (fields.output === undefined || fields.reference !== undefined) return undefined;
  const answer = unused.find((path) => ANSWER.test(path));
  return (
    answer && `"${fields.output}" is judged, and "${answer}" is not used. ${asReference(answer)}`
  );
}

function asReference(path: string): string {
  return `If "${path}" is the expected answer, set fields: { reference: ${path} } in the suite.`;
}

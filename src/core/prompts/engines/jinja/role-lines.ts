import { marksIn } from "../../roles";
import { plain, Refusal, type Value } from "./values";

/** These do the same to a role's line as to the mark that stands for it. */
const HARMLESS = /^(trim|[lr]?strip|upper|lower|indent|replace|safe|string|default|d)$/;

/** A captured block holds marks for its role lines, which must not be counted, cut or rewritten. */
export function requireNoRoles(operation: string, given: Value, result: Value): Value {
  const [before, after] = [plain(given), plain(result)];
  const marks = typeof before === "string" ? marksIn(before) : "";
  if (marks === "") return result;
  if (HARMLESS.test(operation) && typeof after === "string" && marksIn(after) === marks)
    return result;
  throw new Refusal(
    `${operation} is applied to text that opens a role`,
    "Move the role's line out of that block or macro.",
  );
}

// Whether an assertion holds, where that takes no model and no code of the author's.

import { distance } from "fastest-levenshtein";
import { isObject, tryParse } from "../json";
import { plural } from "../runs/wording";
import { type Expectation, type Result, shown, type Single } from "./test";

/** An assertion that cannot be carried out says nothing of the answer. It reads on from its name. */
export type Tried = Result | { fault: string };

/** The work grows with the product of the two lengths. */
const MOST_LETTER_PAIRS = 1e9;

export function holds({ not }: Pick<Single, "not">, isSo: boolean, reason: string): Result {
  const pass = isSo !== Boolean(not);
  return { pass, score: Number(pass), reason };
}

type Plain = Exclude<Expectation, { kind: "check" | "similar" | "code" | "graded" }>;

/** Unlike our own checks, these count every space. */
export function plainResult(assertion: Single & Plain, answer: string): Tried {
  switch (assertion.kind) {
    case "equals": {
      const isSame = answer === assertion.text;
      const isNear = answer.trim() === assertion.text.trim();
      const seen = isNear ? "differs in the space around it" : "is a different text";
      return holds(assertion, isSame, `The answer ${isSame ? "is that text" : seen}.`);
    }
    case "starts-with": {
      const isSo = answer.startsWith(assertion.text);
      return holds(assertion, isSo, `The answer starts ${isSo ? "that way" : "differently"}.`);
    }
    case "word-count": {
      const { min = 0, max = Infinity } = assertion;
      const count = answer.match(/\S+/g)?.length ?? 0;
      return holds(
        assertion,
        count >= min && count <= max,
        `The answer has ${plural(count, "word")}.`,
      );
    }
    case "levenshtein": {
      const { text, threshold } = assertion;
      if (answer.length * text.length > MOST_LETTER_PAIRS)
        return { fault: "has texts that are too long to compare" };
      const edits = distance(answer, text);
      return holds(
        assertion,
        edits <= threshold,
        `The answer is ${plural(edits, "edit")} away, and the limit is ${threshold}.`,
      );
    }
  }
}

export function similarityResult(
  { not, threshold }: Single & { kind: "similar" },
  similarity: number,
): Result {
  const reason = `The similarity is ${shown(similarity)}, and the threshold is ${threshold}.`;
  // Rounding can take the cosine of a text with itself past 1, or just short of it.
  const near = Math.min(1, Number(similarity.toFixed(6)));
  return not
    ? { pass: near <= threshold, score: 1 - near, reason }
    : { pass: near >= threshold, score: near, reason };
}

/** What a function returned: true or false, a score, or `{ pass, score, reason }`. */
export function codeResult(assertion: Single & { kind: "code" }, returned: unknown): Tried {
  const { not, threshold, code } = assertion;
  const isPython = code.language === "python";
  const value =
    isPython && typeof returned === "string"
      ? tryParse(returned.replace(/^(True|False)$/, (word) => word.toLowerCase()))
      : returned;
  if (typeof value === "boolean") return holds(assertion, value, `It returned ${value}.`);
  if (typeof value === "number") {
    const isSo = threshold === undefined ? value > 0 : value >= threshold;
    return { ...holds(assertion, isSo, `It returned ${shown(value)}.`), score: value };
  }
  const {
    pass = isObject(value) ? value.pass_ : undefined,
    score = Number(pass),
    reason,
  } = isObject(value) ? value : {};
  if (typeof pass !== "boolean" || typeof score !== "number")
    return { fault: "must return true, false, a number or { pass, score, reason }" };
  const isSo = pass && !(isPython && threshold !== undefined && score < threshold);
  return {
    pass: isSo !== Boolean(not),
    score,
    reason: typeof reason === "string" ? reason : `It returned ${pass}.`,
  };
}

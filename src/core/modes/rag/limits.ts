import { referencesOf, type RowContent } from "../../datasets/row";
import { overLimit } from "../../judging/row-limits";
import type { RowError } from "../../runs/verdict";
import { sum } from "../../stats/describe";

const MAX_CONTEXTS = 1000;
/** Each of their claims is looked for in the answer, and by the offline judge in every context. */
const MAX_CLAIM_CHARACTERS = 100_000;

/** Up to this, the quotes of an answer are found within a few milliseconds. */
const LIGHT_ANSWER = 10_000;

export function ragOverLimit(row: RowContent): RowError | undefined {
  const texts = [row.output ?? "", ...referencesOf(row)];
  return (
    overLimit(
      row.contexts?.length ?? 0,
      MAX_CONTEXTS,
      "contexts",
      "Keep those that the model was given.",
    ) ??
    overLimit(
      sum(texts.map(({ length }) => length)),
      MAX_CLAIM_CHARACTERS,
      "characters in its answer and references",
      "Shorten them, or judge it in another mode than rag.",
    )
  );
}

export function isHeavyAnswer({ output = "" }: RowContent): boolean {
  return output.length > LIGHT_ANSWER;
}

// Bounds on the work for one row, wherever it grows faster than the row does.
import type { Check } from "../checks/check";
import type { RowContent } from "../datasets/row";
import type { RowError } from "../runs/verdict";
import { formatCount } from "../runs/wording";

export const TOO_LARGE = "too-large";

/** Steps, messages, contexts, references, checks, tools or tags. */
const MAX_ITEMS = 10_000;
/** The answer's words, times those of all its references. */
export const MAX_WORD_PAIRS = 10_000_000_000;
/** The answer's characters, times the tests that read it. */
export const MAX_CHECKED_CHARACTERS = 1_000_000_000;

/** As in "This row has 12,000 steps, and the limit is 10,000. Split the trace." */
export function overLimit(
  count: number,
  limit: number,
  what: string,
  cure: string,
): RowError | undefined {
  if (count <= limit) return undefined;
  const message = `This row has ${formatCount(count)} ${what}, and the limit is ${formatCount(limit)}. ${cure}`;
  return { code: TOO_LARGE, message };
}

/** It also takes a row that has yet to be read, as the service gets it. */
export function listOverLimit(row: RowContent | Record<string, unknown>): RowError | undefined {
  for (const [name, value] of Object.entries(row)) {
    if (!Array.isArray(value) || value.length <= MAX_ITEMS) continue;
    return overLimit(value.length, MAX_ITEMS, `items in "${name}"`, "Split it into several rows.");
  }
  return undefined;
}

/** Each value of a list is a test of its own. */
export function checkedCharacters(checks: readonly Check[], answer: string): number {
  let tests = 0;
  for (const check of checks) tests += "values" in check ? check.values.length : 1;
  return tests * answer.length;
}

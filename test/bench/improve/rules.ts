// The rules of the comparison. Like the tasks, they are never edited to suit a search.
//
// - Both tools get the same rows, first prompt, target, judge and writer. The judge's reason is the
//   only feedback.
// - Every request to the server is a call, whatever its role, and JudgeLens's proof counts too.
//   Neither tool pays twice for the same request.
// - gepa runs with its defaults, and with the split and the budget that its authors advise.
// - JudgeLens runs with its defaults, but for a budget: half of the calls that gepa made on that seed.
// - A tool is scored by the prompt that it hands over, or by the first prompt if it hands over none.
// - The goal is met on a task if JudgeLens's mean score is at least gepa's, within that budget.
import type { Row } from "./tasks";

/** The seeds that are reported. Tune a search on others. */
export const SEEDS = Array.from({ length: 20 }, (_, index) => index + 1);

/** How many rows that neither tool saw give a prompt's score. */
export const FRESH_ROWS = 2000;

/** gepa's authors advise 15 to 30 passes over the validation rows. The goal is set at the middle. */
export const PASSES = { least: 15, advised: 22.5, most: 30 };

export const SHARE_OF_CALLS = 0.5;

/** They advise half of the rows for validation below 200 rows, and a fifth above. */
export function gepaSplit(rows: Row[]): { train: Row[]; validation: Row[] } {
  const size = Math.round(rows.length * (rows.length < 200 ? 0.5 : 0.2));
  return { train: rows.slice(size), validation: rows.slice(0, size) };
}

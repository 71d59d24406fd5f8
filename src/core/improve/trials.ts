// The three ways in which a candidate meets rows. Each judges as few of them as it can.

import type { RowScore } from "../compare/decide";
import { SequentialComparison } from "../compare/sequential";
import { summariseRow } from "../runs/row-summary";
import { sum } from "../stats/describe";
import { type Candidate, lineOf, pointsOf, ROUNDING, totalOf } from "./pool";
import { feedbackOf, MOST_CASES, varied } from "./reflection";

/** Rows go side by side in batches of this size, whatever the concurrency, so that a replay is the same. */
const BATCH = 8;
const FIRST_SCREEN = 4;
/** Enough failures for one edit to fix several kinds. */
const ENOUGH_FAILURES = 5;
/** The most rows that are judged in search of more failures, and of a first one. */
const MOST_SCOUTED = { more: 24, first: 64 };

/** Adds the rows to the candidate's results. False if the search must end. */
export type Judge = (candidate: Candidate, ids: string[]) => Promise<boolean>;

/** With `why`, the candidate is out. */
type Finding = "passed" | "halted" | { why: string };

function fails({ results }: Candidate, id: string): boolean {
  const outcome = results.get(id)?.outcome;
  return outcome?.status === "scored" && !outcome.verdict.pass;
}

export interface Training {
  rows: readonly string[];
  /** Those of them that are to be fixed first. */
  focus: ReadonlySet<string>;
  /** How often the writer has been shown each row. */
  shown: Map<string, number>;
}

/** The training rows to show the writer. There are none if the candidate passes all that it is given. */
export async function findFailures(
  candidate: Candidate,
  { rows, focus, shown }: Training,
  judge: Judge,
  canJudge: (rows: number) => boolean,
): Promise<string[] | "halted"> {
  const line = lineOf(candidate);
  /** The focus first, then what failed last time, then new rows, and last what passed. */
  function rankOf(id: string): number {
    const last = line.find(({ results }) => results.has(id));
    if (last && !fails(last, id)) return 3;
    return focus.has(id) ? 0 : 2 - Number(last !== undefined);
  }
  const waiting = rows
    .filter((id) => !candidate.results.has(id))
    .sort((one, other) => rankOf(one) - rankOf(other));
  const failures = (): string[] => rows.filter((id) => fails(candidate, id));
  const isFresh = (id: string): boolean => !shown.has(id);

  for (let judged = 0; waiting.length > 0 && judged < MOST_SCOUTED.first; judged += BATCH) {
    const found = failures();
    const hasEnough =
      found.filter(isFresh).length >= ENOUGH_FAILURES || judged >= MOST_SCOUTED.more;
    const hasFocus = found.some((id) => focus.has(id) && isFresh(id));
    if (found.length > 0 && (hasEnough || hasFocus || !canJudge(BATCH))) break;
    if (!(await judge(candidate, waiting.splice(0, BATCH)))) return "halted";
  }

  const all = failures().sort((one, other) => (shown.get(one) ?? 0) - (shown.get(other) ?? 0));
  const focused = all.filter((id) => focus.has(id));
  const due = focused.length > 0 ? focused : all;
  const choices = due.slice(0, Math.max(MOST_CASES, due.filter(isFresh).length));
  return varied(choices, MOST_CASES, (id) => {
    const record = candidate.results.get(id);
    return record ? feedbackOf(record) : "";
  });
}

/** Tries a child on the failures that it was written for, and stops at the first sign of a gain. */
export async function screen(
  child: Candidate,
  parent: Candidate,
  ids: string[],
  judge: Judge,
): Promise<Finding> {
  for (const end of [FIRST_SCREEN, ids.length]) {
    const taken = ids.slice(0, end);
    if (!(await judge(child, taken))) return "halted";
    if (totalOf(child, taken) > totalOf(parent, taken) + ROUNDING) return "passed";
  }
  return { why: "It did no better on the training rows that it was written for." };
}

/** Takes a child through the validation rows, which are in random order, unless it is hopeless. */
export async function validate(
  child: Candidate,
  parent: Candidate,
  rows: readonly string[],
  judge: Judge,
): Promise<Finding> {
  const scoresOf = ({ results }: Candidate, ids: readonly string[]): RowScore[] =>
    ids.flatMap((id) => results.get(id) ?? []).map(summariseRow);
  const test = new SequentialComparison(scoresOf(parent, rows), rows);
  const gainOn = (id: string): number => pointsOf(child, id) - pointsOf(parent, id);
  const roomOn = (id: string): number => 1 - pointsOf(parent, id);
  // A child can gain only where its parent lost points, so those rows tell soonest.
  const waiting = rows.toSorted((one, other) => Number(!roomOn(one)) - Number(!roomOn(other)));
  const gains: number[] = [];
  while (waiting.length > 0) {
    const batch = waiting.splice(0, BATCH);
    if (!(await judge(child, batch))) return "halted";
    gains.push(...batch.map(gainOn));
    for (const score of scoresOf(child, batch)) test.add(score);
    if (waiting.length === 0) break;

    const room = sum(waiting.map(roomOn));
    if (test.sure === "worse" || sum(gains) + room < -1)
      return { why: "It fell too far behind on the validation rows." };
    const mayLead = room > 0 || gains.some((gain) => gain > ROUNDING);
    if (!mayLead && sum(gains) < -ROUNDING)
      return { why: "It did better on no validation row, and worse on some." };
  }
  return "passed";
}

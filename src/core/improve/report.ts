// What improving a prompt plans, tells while it works, and gives. Scores are normalised to 0..1.

import type { Change, ChangeVerdict, Doubt, MovedRow, RowVersion } from "../compare/comparison";
import type { RowError } from "../runs/verdict";
import type { BudgetLimits, Measure, Spending } from "../spending/amounts";
import type { Interval } from "../stats/interval";
import type { JudgingSettings } from "../suite/settings";

export const IMPROVEMENT_FORMAT = 1;

/** The writer sees training rows. Validation rows choose the winner, and test rows prove it. */
export type Part = "train" | "validation" | "test";

/** One way in which the prompt fails, which the writer is to fix first. */
export interface Focus {
  name: string;
  definition: string;
  /** The ids of the rows that fail in this way. */
  rows: string[];
}

/** Why the search cannot start. `message` says so in whole sentences, with what to do. */
export type ImproveShortfall = { message: string } & (
  | /** `rows` counts different inputs, and `needed` how many more it takes. */
    { reason: "too-few-rows"; rows: number; needed: number }
    /** `needed` is how much higher the limit must be. */
  | { reason: "budget-too-small"; measure: Measure; limit: number; needed: number }
);

export interface ImprovementFacts {
  target: string;
  /** `none` where checks alone score the rows. */
  judge: string;
  writer: string;
  seed: number;
  /** The ids of each part's rows, in file order. */
  rows: Record<Part, string[]>;
  /** It always limits the calls: to the user's number, or else to a default. */
  budget: BudgetLimits & { calls: number };
  /** For showing the figures. */
  settings: Pick<JudgingSettings, "mode" | "scale" | "classify">;
  /** Whether generated rows can be added to the dataset. */
  takesGenerated: boolean;
  /** With one, the task calls nothing. */
  shortfall: ImproveShortfall | null;
}

/**
 * `refused`: it broke a rule for edits, and cost no call of the target.
 * `screened-out`: it did no better than its parent on a few training rows.
 * `dropped`: it was hopeless before it had seen all validation rows.
 * `kept`: it has a validation score, and is in the pool.
 * `unfinished`: the search ended while it was being tried.
 */
export type Fate = "refused" | "screened-out" | "dropped" | "kept" | "unfinished";

/** The original prompt is candidate 0. */
export interface CandidateReport {
  number: number;
  /** The candidate that it is an edit of. */
  parent: number | null;
  /** The writer's reason for the edit. Empty for the original. */
  reason: string;
  fate: Fate;
  /** Why it was not kept, in a sentence. */
  why?: string;
  /** Its mean on the validation rows. It helped to choose the winner, so it proves nothing. */
  score: number | null;
  /** The calls that the task had made when its fate was known. */
  calls: number;
}

export type ImproveStage = "original" | "writing" | "screening" | "validating" | "testing";

/** Each one is whole, so a listener needs only the last. */
export interface ImproveProgress {
  stage: ImproveStage;
  /** What is being done, as in "Trying edit 2 on training rows". */
  activity: string;
  /** The edit that is being tried or tested. */
  trying: Pick<CandidateReport, "number" | "reason"> | null;
  /** Retries and repairs count, and replies from the cache do not. */
  calls: number;
  cachedCalls: number;
  /** The budget's calls. */
  mostCalls: number;
  /** Those whose fate is known, in order. */
  candidates: CandidateReport[];
  /** The number of the candidate that leads so far. */
  best: number;
}

/** A test row whose score changed, with what each prompt made of it. */
export interface MovedTestRow extends MovedRow {
  input: string;
  original: RowVersion;
  edited: RowVersion;
}

/** The winner against the original, on the test rows. */
export interface Proof {
  before: number | null;
  after: number | null;
  /** Why the verdict is inconclusive. */
  doubt?: Doubt;
  /** As in a `Comparison`. */
  mostRows?: true;
  /** The test rows that have a score under both prompts, and those that should have had one. */
  paired: number;
  missing: number;
  passRate: Change | null;
  /** The largest move first. */
  moved: MovedTestRow[];
  /** Of one output, in US dollars. Null where the target has no price. */
  cost: Change | null;
  /** The mean length of an answer, in characters. */
  answerLength: { before: number; after: number } | null;
  /** The checks that test rows passed under the original and fail under the winner. */
  newlyFailing: { check: string; rows: number }[];
}

/** Why the search ended. */
export type SearchEnd = "nothing-fails" | "no-more-gains" | "budget" | "interrupted";

export interface ImproveWarning {
  code: "longer-answers" | "distrusted-judge" | "worn-test-rows" | "failing-checks";
  message: string;
}

export interface ImprovementReport extends ImprovementFacts {
  format: typeof IMPROVEMENT_FORMAT;
  dataset: string;
  /** The prompt's file: its absolute path, and its whole text when the task was planned. */
  original: { path: string; text: string };
  state: "complete" | "cancelled" | "stopped";
  error: RowError | null;
  /** Of the test rows alone. Without a `proof`, it is inconclusive, and the next two are null. */
  verdict: ChangeVerdict;
  delta: number | null;
  interval: Interval | null;
  /** The whole new file. Null unless a winner was tested and gained there; the verdict says how surely. */
  prompt: string | null;
  /** The number of the candidate that was tested, if one beat the original in the search. */
  winner: number | null;
  /** The writer's reasons for each edit that led from the original to the winner. */
  reasons: string[];
  /** Null where the test rows gave no verdict. */
  proof: Proof | null;
  /** Null after a shortfall. */
  ended: SearchEnd | null;
  candidates: CandidateReport[];
  /** Retries and repairs count, and replies from the cache do not. */
  calls: number;
  spending: Spending;
  warnings: ImproveWarning[];
  notices: string[];
}

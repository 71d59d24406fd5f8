// Every score here is normalised to 0..1.

import type { Findings } from "../modes/findings";
import type { Place } from "../modes/ranking/findings";

export type Winner = "a" | "b" | "tie";

export type WarningCode = "position" | "verbosity" | "self-preference" | "injection";

export interface Warning {
  code: WarningCode;
  message: string;
}

export interface CriterionScore {
  /** In pairwise: 1 when B is ahead on this criterion, 0.5 for a tie, 0 when A is ahead. */
  score: number;
  reason: string;
  /** In pairwise, the score of each answer. `a` is always the row's `output_a`. */
  a?: number;
  b?: number;
}

export interface Assessment {
  score: number;
  pass: boolean;
  winner?: Winner;
  /** In ranking, where the candidate finished. */
  place?: Place;
  criteria: Record<string, CriterionScore>;
  feedback?: string;
}

/** What one reply of the judge said, with A and B the right way round. */
export interface Judgment extends Assessment {
  /** Counts from 0. */
  sample: number;
  /** In pairwise, the order in which the answers were shown. */
  order?: "ab" | "ba";
}

export interface SampleSpread {
  requested: number;
  /** The score of each sample that succeeded. */
  scores: number[];
  /** Their standard deviation; null for a single sample. */
  spread: number | null;
}

export interface Verdict extends Assessment {
  /** The models that answered: the judge, unless a fallback stepped in. */
  judges: string[];
  samples: SampleSpread;
  judgments: Judgment[];
  warnings: Warning[];
  /** What a reader should know about how the row was judged. */
  notes: string[];
  /** In pairwise with both orders, the share of samples whose two orders agree. */
  orderAgreement?: number;
  findings?: Findings;
}

export interface RowError {
  code: string;
  message: string;
}

/** A failed judgment is never a score: only `scored` has one. */
export type Outcome =
  | { status: "scored"; verdict: Verdict }
  | { status: "error"; error: RowError }
  | { status: "not-applicable"; reason: string }
  | { status: "skipped"; reason: string };

export type RowStatus = Outcome["status"];

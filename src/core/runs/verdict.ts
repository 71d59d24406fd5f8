// Every score here is normalised to 0..1.

import type { Prediction } from "../classify/classes";
import { meanOrNull } from "../stats/describe";
import type { GameResult } from "../stats/standings";

export type Winner = "a" | "b" | "tie";

export const POINTS_OF_B: Record<Winner, number> = { a: 0, tie: 0.5, b: 1 };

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

/** Where the candidate finished in its row. */
export interface Place {
  candidate: string;
  rank: number;
  /** How many outputs the row has. */
  of: number;
  shared: boolean;
  failedCheck: boolean;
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

/** Two outputs of a row, by name. In the reasons they are Answer A and Answer B. */
export interface Game extends Partial<Pick<Assessment, "criteria" | "feedback">> {
  a: string;
  b: string;
  winner: Winner;
  decidedBy: "judge" | "scores" | "check" | "same-text";
  /** With both orders, the share of samples whose two orders agree. */
  orderAgreement?: number;
  /** With both orders, the share of the points that went to whichever was shown first. */
  firstShare?: number;
}

export function resultOf({ a, b, winner }: Game): GameResult {
  return [a, b, POINTS_OF_B[winner]];
}

/** What the judge said, in one text. */
export function reasonIn({ feedback, criteria = {} }: Pick<Game, "feedback" | "criteria">): string {
  const reasons = Object.values(criteria).map(({ reason }) => reason);
  return feedback ?? reasons.join(" ");
}

export interface SampleSpread {
  requested: number;
  /** The score of each sample that succeeded. */
  scores: number[];
  /** Their standard deviation; null for a single sample. */
  spread: number | null;
}

/** What a mode found in a row, beyond its scores. The mode that it names knows the rest. */
export interface Findings {
  mode: string;
}

/** What one member of a jury said of a row. */
export interface Vote {
  judge: string;
  /** Its share of this row's vote. */
  weight: number;
  /** These two are absent if it failed, or found nothing to judge. */
  verdict?: Winner | "pass" | "fail";
  score?: number;
  /** Its reason, or why it has no verdict. */
  reason: string;
  failed?: true;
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
  /** With a jury, in the order of its members. */
  votes?: Vote[];
  /** The statements that do not apply to the row, by id, each with the judge's reason. */
  inapplicable?: Record<string, string>;
  /** With `classify`. */
  prediction?: Prediction;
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

/** Of judgments in both orders, the share of the points that went to whichever was shown first. */
export function firstShareOf(judgments: Judgment[]): number | undefined {
  const points = judgments.map(({ order, score }) => (order === "ab" ? 1 - score : score));
  return meanOrNull(points) ?? undefined;
}

export type Unscored = Exclude<Outcome, { status: "scored" }>;

import type { Assessment, Winner } from "../../runs/verdict";

/** How one output did in its row. */
export interface Standing {
  name: string;
  /** From 1. Equal results share a rank. */
  rank: number;
  wins: number;
  ties: number;
  losses: number;
  /** The names of the checks that it failed, if any. */
  failedChecks?: string[];
  /** By the pointwise method, what the judge said of this output alone. */
  graded?: Pick<Assessment, "score" | "criteria" | "feedback">;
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

export interface RankingFindings {
  mode: "ranking";
  /** The output whose result is the row's own. */
  candidate: string;
  /** The best first. */
  standings: Standing[];
  games: Game[];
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

/** All that a leaderboard needs of a game: the names, and B's share of the point. */
export type GameResult = [a: string, b: string, pointsOfB: number];

export const POINTS_OF_B: Record<Winner, number> = { a: 0, tie: 0.5, b: 1 };

export function resultOf({ a, b, winner }: Game): GameResult {
  return [a, b, POINTS_OF_B[winner]];
}

/** All that the judge said, of every game and output. */
export function reasonsIn({ games, standings }: RankingFindings): string[] {
  return [...games, ...standings.flatMap(({ graded }) => graded ?? [])].flatMap(
    ({ criteria = {}, feedback = "" }) => [
      ...Object.values(criteria).map(({ reason }) => reason),
      feedback,
    ],
  );
}

export function reasonIn({ feedback, criteria = {} }: Pick<Game, "feedback" | "criteria">): string {
  const reasons = Object.values(criteria).map(({ reason }) => reason);
  return feedback ?? reasons.join(" ");
}

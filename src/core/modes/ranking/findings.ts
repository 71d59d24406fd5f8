import type { Assessment, Game } from "../../runs/verdict";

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

export interface RankingFindings {
  mode: "ranking";
  /** The output whose result is the row's own. */
  candidate: string;
  /** The best first. */
  standings: Standing[];
  games: Game[];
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

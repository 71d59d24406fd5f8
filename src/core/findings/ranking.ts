export interface Standing {
  name: string;
  /** From 1. Equal results share a rank. */
  rank: number;
  wins: number;
  ties: number;
  losses: number;
}

/** Two outputs of a row, and the first one's share of the point: 1, 0.5 or 0. */
export type Game = [first: string, second: string, result: number];

export interface RankingFindings {
  mode: "ranking";
  /** The best first. */
  standings: Standing[];
  games: Game[];
}

import type { Game } from "../findings/ranking";

export interface LeaderboardEntry {
  name: string;
  rank: number;
}

/** `rows` holds the games of each scored row. */
export function leaderboardOf(rows: Game[][]): LeaderboardEntry[] {
  return rows.flat().map(([name]) => ({ name, rank: 1 }));
}

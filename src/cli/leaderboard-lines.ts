import type { RunOverview } from "../core/runs/view";

export function leaderboardLines({ summary }: RunOverview): string[] {
  return (summary.leaderboard ?? []).map(({ name }) => name);
}

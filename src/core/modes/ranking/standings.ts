import { type Game, resultOf } from "../../runs/verdict";
import { pairsOf } from "../../stats/pairs";
import { NO_GAMES, ranked, tallyGames, winShare } from "../../stats/standings";
import type { RankingFindings } from "./findings";
import type { Entrant, Played } from "./method";

/** Adds the games that checks decide to those that the judge did, and ranks the outputs. */
export function rankOutputs(
  entrants: Entrant[],
  { games: judged, graded }: Played,
  candidate: string,
): RankingFindings {
  const failed = new Set(
    entrants.filter(({ failedChecks }) => failedChecks.length > 0).map(({ name }) => name),
  );
  const unjudged = pairsOf(entrants)
    .filter(([a, b]) => !a.judged || !b.judged)
    .map(([a, b]): Game => ({ a: a.name, b: b.name, winner: "tie", decidedBy: "check" }));
  const games = [...judged, ...unjudged].flatMap((game) => afterChecks(game, failed));
  const tallies = tallyGames(games.map(resultOf));
  const standings = entrants.map(({ name, failedChecks }) => ({
    name,
    ...(tallies.get(name) ?? NO_GAMES),
    failedChecks: failed.has(name) ? failedChecks : undefined,
    graded: graded?.get(name),
  }));
  return { mode: "ranking", candidate, standings: ranked(standings, winShare), games };
}

/** An output that failed a check loses, and earns nothing from another that failed too. */
function afterChecks(game: Game, failed: Set<string>): Game[] {
  const [aFailed, bFailed] = [failed.has(game.a), failed.has(game.b)];
  if (aFailed && bFailed) return [];
  if (!aFailed && !bFailed) return [game];
  return [{ ...game, winner: aFailed ? "b" : "a", decidedBy: "check" }];
}

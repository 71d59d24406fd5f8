import type { CommonSettings } from "../../judging/settings";
import { type Assessment, type CriterionScore, type Game, POINTS_OF_B } from "../../runs/verdict";
import { mean } from "../../stats/describe";
import { winShare } from "../../stats/standings";
import { quoteAll } from "../../text";
import { winnerOf } from "../pairwise/verdict";
import { type RankingFindings, reasonIn, type Standing } from "./findings";
import { describePlace } from "./wording";

const MOST_NAMED = 3;

/** A row's own result: the candidate's share of its games. It passes unless another ranks higher. */
export function assessCandidate(findings: RankingFindings, settings: CommonSettings): Assessment {
  const { candidate, standings } = findings;
  const own = standings.find(({ name }) => name === candidate);
  if (!own) throw new Error(`A row that fits ranking lacks its candidate "${candidate}".`);
  const place = {
    candidate,
    rank: own.rank,
    of: standings.length,
    shared: standings.some((other) => other !== own && other.rank === own.rank),
    failedCheck: own.failedChecks !== undefined,
  };
  const criteria = settings.criteria.flatMap(({ name }) => {
    const results = own.graded
      ? resultsByScores(own, standings, name, settings)
      : resultsOfGames(findings, name);
    if (results.length === 0) return [];
    const worst = results.reduce((low, result) => (result.score < low.score ? result : low));
    const score = mean(results.map((result) => result.score));
    return [[name, { score, reason: worst.reason }] as const];
  });
  return {
    score: winShare(own),
    pass: own.rank === 1 && !place.failedCheck,
    place,
    criteria: Object.fromEntries(criteria),
    feedback: own.failedChecks
      ? `The candidate "${candidate}" loses, as it failed: ${own.failedChecks.join("; ")}.`
      : `The candidate "${candidate}" is ${describePlace(place)}. ${explain(own, findings)}`.trim(),
  };
}

/** The candidate's points on one criterion, in each game that the judge saw. */
function resultsOfGames({ candidate, games }: RankingFindings, name: string): CriterionScore[] {
  return games.flatMap((game) => {
    const result = game.criteria?.[name];
    if (!result || (game.a !== candidate && game.b !== candidate)) return [];
    const score = game.b === candidate ? result.score : 1 - result.score;
    return [{ score, reason: withSides(game, result.reason) }];
  });
}

function resultsByScores(
  own: Standing,
  standings: Standing[],
  name: string,
  settings: CommonSettings,
): CriterionScore[] {
  const mine = own.graded?.criteria[name];
  return standings.flatMap((other) => {
    const theirs = other.graded?.criteria[name];
    if (other === own || !mine || !theirs) return [];
    const score = POINTS_OF_B[winnerOf(theirs.score, mine.score, settings)];
    return [{ score, reason: mine.reason }];
  });
}

/** Who beat the candidate, and the judge's words on why. */
function explain(own: Standing, { games, standings }: RankingFindings): string {
  const lost = new Map<string, Game>();
  for (const game of games) {
    if (game.winner === "a" && game.b === own.name) lost.set(game.a, game);
    if (game.winner === "b" && game.a === own.name) lost.set(game.b, game);
  }
  const victors = standings.map(({ name }) => name).filter((name) => lost.has(name));
  const decisive = lost.get(victors[0] ?? "");
  if (!decisive) return "";
  const others = victors.length > MOST_NAMED ? ` and ${victors.length - MOST_NAMED} more` : "";
  const why = own.graded ? reasonIn(own.graded) : withSides(decisive, reasonIn(decisive));
  return `It lost to ${quoteAll(victors.slice(0, MOST_NAMED))}${others}. ${why}`;
}

/** The judge never sees the names, so its words need a key. */
function withSides({ a, b }: Game, words: string): string {
  return `With "${a}" as A and "${b}" as B: ${words}`;
}

import { inputText, type RowContent } from "../../datasets/row";
import type { CommonSettings } from "../../judging/settings";
import {
  type Assessment,
  type CriterionScore,
  type Game,
  POINTS_OF_B,
  reasonIn,
  resultOf,
  type Warning,
} from "../../runs/verdict";
import { plural } from "../../runs/wording";
import { mean, pairsOf } from "../../stats/describe";
import { NO_GAMES, ranked, tallyGames, winShare } from "../../stats/standings";
import { quoteAll } from "../../text";
import { injectionWarning } from "../../trust/bias/injection";
import { selfPreferenceWarning } from "../../trust/bias/self-preference";
import { verbosityWarning } from "../../trust/bias/verbosity";
import { winnerOf } from "../pairwise/verdict";
import type { RankingFindings, Standing } from "./findings";
import type { Entrant, Played } from "./method";
import { describePlace } from "./wording";

// From a row's games to its standings, the candidate's result and the warnings.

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

export function rankingWarnings(
  row: RowContent,
  findings: RankingFindings,
  judges: string[],
): Warning[] {
  const outputs = Object.entries(row.outputs ?? {});
  const texts = Object.fromEntries(outputs.map(([name, text]) => [`"${name}"`, text]));
  // Outputs are often named for the models that wrote them.
  const authors = Object.fromEntries(outputs.map(([name]) => [`"${name}"`, name]));
  return [
    positionWarning(findings.games),
    lengthWarning(row, findings),
    selfPreferenceWarning(judges, authors),
    injectionWarning({ ...texts, "the input": inputText(row) }),
  ].filter((warning) => warning !== undefined);
}

function positionWarning(games: Game[]): Warning | undefined {
  const agreements = games.flatMap(({ orderAgreement }) => orderAgreement ?? []);
  const swayed = agreements.filter((agreement) => agreement < 1).length;
  if (swayed === 0) return undefined;
  return {
    code: "position",
    message:
      `The verdict changed when the answers swapped places in ${swayed} of ` +
      `${plural(agreements.length, "game")}. Such a verdict counts as a tie.`,
  };
}

/** Sets a sole winner against the runner-up, unless a check decided between them. */
function lengthWarning(
  { outputs = {} }: RowContent,
  { standings: [first, second] }: RankingFindings,
): Warning | undefined {
  if (!first || !second || second.rank === 1 || second.failedChecks) return undefined;
  const warning = verbosityWarning(outputs[first.name] ?? "", outputs[second.name] ?? "");
  const pair = `"${first.name}" ranks above "${second.name}".`;
  return warning && { ...warning, message: `${pair} ${warning.message}` };
}

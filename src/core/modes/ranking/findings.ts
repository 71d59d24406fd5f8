import type { FindingLine, FindingsReader } from "../../judging/findings";
import { onOneLine } from "../../reports/log-text";
import { type Assessment, type Game, reasonIn } from "../../runs/verdict";
import { formatScore } from "../../runs/wording";
import type { Scale } from "../../scale";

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
function reasonsIn({ games, standings }: RankingFindings): string[] {
  return [...games, ...standings.flatMap(({ graded }) => graded ?? [])].flatMap(
    ({ criteria = {}, feedback = "" }) => [
      ...Object.values(criteria).map(({ reason }) => reason),
      feedback,
    ],
  );
}

const MOST_GAMES_SHOWN = 10;

function headline({ standings }: RankingFindings): string {
  const first = standings.filter(({ rank }) => rank === 1).map(({ name }) => name);
  return `${first.join(", ")} ${first.length === 1 ? "ranks first" : "share first place"}`;
}

function standingLines({ standings }: RankingFindings, scale: Scale): FindingLine[] {
  const width = Math.max(...standings.map(({ name }) => name.length));
  return standings.map(({ rank, name, wins, ties, losses, graded }) => {
    const result = graded
      ? `${formatScore(graded.score, scale)} / ${scale.max}`
      : `${wins} won · ${ties} tied · ${losses} lost`;
    const text = `${rank}. ${onOneLine(name).padEnd(width)}  ${result}`;
    return { text, reason: graded && reasonIn(graded) };
  });
}

/** The games that the judge decided, with the letters by which its reasons call the outputs. */
function gameLines({ games }: RankingFindings): FindingLine[] {
  const judged = games.filter(({ decidedBy }) => decidedBy === "judge");
  const lines = judged.slice(0, MOST_GAMES_SHOWN).map((game): FindingLine => {
    const [a, b] = [`${game.a} (A)`, `${game.b} (B)`];
    const results = { a: `${a} beats ${b}`, b: `${b} beats ${a}`, tie: `${a} ties with ${b}` };
    return { text: results[game.winner], reason: reasonIn(game) };
  });
  const left = judged.length - MOST_GAMES_SHOWN;
  if (left > 0) lines.push({ text: `and ${left} more; --json lists every one`, mark: "aside" });
  return lines;
}

export const rankingFindings: FindingsReader<RankingFindings> = {
  report: (findings, scale) => ({
    headline: headline(findings),
    sections: [
      { lines: standingLines(findings, scale) },
      { title: "Games", lines: gameLines(findings) },
    ],
  }),
  games: ({ games }) => games,
  searchTexts: reasonsIn,
};

import { referencesOf, type RowContent } from "../../datasets/row";
import type { Judging } from "../../judging/mode";
import type { CommonSettings } from "../../judging/settings";
import type { Game } from "../../runs/verdict";
import { pairsOf } from "../../stats/describe";
import { winnerOf } from "../pairwise/verdict";
import { pointwise } from "../pointwise/mode";
import { reference } from "../reference/mode";
import { partOf, type RankingMethod } from "./method";

/** Each output is judged alone, as a pointwise or reference row, and the higher score wins a game. */
export function byScores(settings: CommonSettings): RankingMethod {
  const alone = pointwise.prepare(settings);
  const withReference = reference.prepare(settings);
  const judgingOf = (row: RowContent): Judging =>
    referencesOf(row).length > 0 ? withReference : alone;

  return {
    questions: (row, entrants) =>
      entrants
        .filter(({ judged }) => judged)
        .flatMap(({ name, text }) =>
          judgingOf(row)
            .questions({ ...row, output: text }, [])
            .map((question) => ({ ...question, title: `"${name}"` })),
        ),

    play(row, entrants, samples) {
      const asked = entrants.filter(({ judged }) => judged);
      const grades = asked.map(({ name, text }, index) => {
        const own = partOf(samples, index, asked.length);
        const verdict = judgingOf(row).verdict({ ...row, output: text }, own, []);
        if ("notApplicable" in verdict) throw new Error("A single answer always has a score.");
        const { score, criteria, feedback } = verdict;
        return [name, { score, criteria, feedback }] as const;
      });
      const games = pairsOf(grades).map(([[a, ofA], [b, ofB]]): Game => {
        return { a, b, winner: winnerOf(ofA.score, ofB.score, settings), decidedBy: "scores" };
      });
      return { games, graded: new Map(grades) };
    },
  };
}

import { inputText, type RowContent } from "../../datasets/row";
import { digest } from "../../hash";
import type { Sample } from "../../judging/mode";
import type { CommonSettings } from "../../judging/settings";
import { firstShareOf, type Game } from "../../runs/verdict";
import { pairsOf } from "../../stats/describe";
import { pairwise } from "../pairwise/mode";
import { decidePair, type PairReply } from "../pairwise/verdict";
import { type Entrant, partOf, type RankingMethod } from "./method";

type Pair = [a: Entrant, b: Entrant];

/**
 * Shows each output first in half its games, give or take one. The odd one goes by a hash of the
 * texts, so that no name and no place in the row gets it more often than another.
 */
function balancedPairs(row: RowContent, entrants: Entrant[]): Pair[] {
  const input = inputText(row);
  const seats = entrants
    .map((entrant) => ({ entrant, lot: digest(`${input}\0${entrant.text}`) }))
    .sort((first, second) => Number(first.lot > second.lot) - Number(first.lot < second.lot))
    .map(({ entrant }, seat) => ({ entrant, seat }));
  return pairsOf(seats).map(([low, high]) =>
    (high.seat - low.seat) % 2 === 1 ? [low.entrant, high.entrant] : [high.entrant, low.entrant],
  );
}

/** Every pair of outputs is judged as a pairwise row would be, by the very same requests. */
export function roundRobin(settings: CommonSettings): RankingMethod {
  const judging = pairwise.prepare(settings);

  function schedule(row: RowContent, entrants: Entrant[]): { asked: Pair[]; alike: Pair[] } {
    const all = settings.bothOrders ? pairsOf(entrants) : balancedPairs(row, entrants);
    const pairs = all.filter(([a, b]) => a.judged && b.judged);
    return {
      asked: pairs.filter(([a, b]) => a.text !== b.text),
      alike: pairs.filter(([a, b]) => a.text === b.text),
    };
  }

  return {
    questions: (row, entrants) =>
      schedule(row, entrants).asked.flatMap(([a, b]) =>
        judging
          .questions({ ...row, output_a: a.text, output_b: b.text }, [])
          .map((question, order) => {
            const [first, second] = order === 0 ? [a, b] : [b, a];
            return { ...question, title: `"${first.name}" shown before "${second.name}"` };
          }),
      ),

    play(row, entrants, samples) {
      const { asked, alike } = schedule(row, entrants);
      const judged = asked.map(([{ name: a }, { name: b }], index): Game => {
        const own = partOf(samples as Sample<PairReply>[], index, asked.length);
        const { winner, criteria, feedback, orderAgreement, judgments } = decidePair(own, settings);
        const firstShare = settings.bothOrders ? firstShareOf(judgments) : undefined;
        return { a, b, winner, decidedBy: "judge", criteria, feedback, orderAgreement, firstShare };
      });
      const drawn = alike.map(([{ name: a }, { name: b }]): Game => {
        return { a, b, winner: "tie", decidedBy: "same-text" };
      });
      return { games: [...judged, ...drawn] };
    },
  };
}

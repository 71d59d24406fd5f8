// Which of several judges to use, from their verdicts on the same labelled rows.

import { FEWEST_LABELS } from "../../jury/wording";
import { OFFLINE } from "../../models/model";
import { sum } from "../../stats/describe";
import { crossFittedVotes, fitWeights, juryVotes } from "./jury-votes";
import {
  costsLess,
  type JudgeFacts,
  type JudgeResult,
  type JuryResult,
  MARGIN,
  type Ranking,
} from "./report";
import { gapBetween, type GivenLabel, scoreVotes, type Votes } from "./score-votes";

const MOST_MEMBERS = 9;

export interface TriedJudge extends JudgeFacts {
  votes: Votes;
}

export function rankJudges(labels: readonly GivenLabel[], tried: TriedJudge[]): Ranking {
  const ranked = tried
    .map(({ votes, judge, ...facts }) => ({
      votes,
      result: { judge, ...scoreVotes(labels, votes), ...facts, gap: null },
    }))
    .sort((one, other) => byMerit(one.result, other.result));
  const working = ranked.filter(({ result }) => result.scored > 0);
  const [best] = working;
  const judges = ranked.map(({ votes, result }): JudgeResult => {
    const isRival = best && result !== best.result && result.scored > 0;
    return isRival ? { ...result, gap: gapBetween(labels, best.votes, votes) } : result;
  });
  // A suite's jury takes each model once, and never the heuristic.
  const models = working.map(({ result }) => result.spec.model);
  const members = working
    .filter(
      ({ result: { spec } }, place) =>
        spec.model !== OFFLINE && models.indexOf(spec.model) === place,
    )
    .slice(0, MOST_MEMBERS);
  return {
    recommended: best?.result.judge ?? null,
    judges,
    withinNoise: judges.flatMap(({ judge, gap }) => (gap && gap.verdict !== "worse" ? judge : [])),
    cheaper: cheaperThanBest(judges)?.judge ?? null,
    margin: MARGIN,
    juries: best && members.length > 1 ? juriesOf(labels, members, best.votes) : [],
  };
}

/** A row without a verdict earns nothing, so no judge rises by failing on the hard ones. */
function byMerit(one: JudgeResult, other: JudgeResult): number {
  const credit = ({ accuracyTiesHalf, scored }: JudgeResult): number =>
    Math.round(2 * (accuracyTiesHalf ?? 0) * scored);
  const cost = ({ costPer1000 }: JudgeResult): number => costPer1000 ?? Number.MAX_VALUE;
  return (
    other.agreed - one.agreed ||
    other.scored - one.scored ||
    credit(other) - credit(one) ||
    cost(one) - cost(other)
  );
}

/** The whole interval must lie within the margin. That no difference was found is not enough. */
function cheaperThanBest([best, ...others]: JudgeResult[]): JudgeResult | undefined {
  return others
    .filter((other) => best && costsLess(other, best))
    .filter(({ gap }) => gap?.interval && gap.interval[0] >= -MARGIN)
    .sort((one, other) => (one.costPer1000 ?? 0) - (other.costPer1000 ?? 0))[0];
}

function juriesOf(
  labels: readonly GivenLabel[],
  members: { votes: Votes; result: JudgeResult }[],
  best: Votes,
): JuryResult[] {
  const all = members.map(({ votes }) => votes);
  function jury(kind: JuryResult["kind"], votes: Votes, weights: number[]): JuryResult {
    const seats = members.map(({ result }, index) => ({ ...result, weight: weights[index] ?? 0 }));
    const costs = seats.map(({ costPer1000 }) => costPer1000);
    const known = costs.filter((cost) => cost !== null);
    return {
      kind,
      members: seats.map(({ judge, weight }) => ({ judge, weight })),
      ...scoreVotes(labels, votes),
      costPer1000: known.length === costs.length ? sum(known) : null,
      gap: gapBetween(labels, best, votes),
    };
  }

  const equal = all.map(() => 1 / all.length);
  const majority = jury(
    "majority",
    juryVotes(all, () => equal),
    equal,
  );
  if (labels.length < FEWEST_LABELS) return [majority];
  return [majority, jury("weighted", crossFittedVotes(labels, all), fitWeights(labels, all))];
}

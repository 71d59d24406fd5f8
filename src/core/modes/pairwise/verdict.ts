import { inputText, type RowContent } from "../../datasets/row";
import type { CriteriaReply } from "../../judging/criteria-reply";
import { judgesOf, type Sample } from "../../judging/mode";
import { entryFor, sampleSpread, scoreIn, weightedScore } from "../../judging/scoring";
import { type CommonSettings, perCriterion } from "../../judging/settings";
import { swapSides } from "../../judging/swap-sides";
import {
  type CriterionScore,
  type Judgment,
  POINTS_OF_B,
  type Verdict,
  type Warning,
  type Winner,
} from "../../runs/verdict";
import { reaches } from "../../scale";
import { mean } from "../../stats/describe";
import { injectionWarning } from "../../trust/bias/injection";
import { selfPreferenceWarning } from "../../trust/bias/self-preference";
import { verbosityWarning } from "../../trust/bias/verbosity";

export type PairReply = CriteriaReply<"a" | "b">;

interface PairJudgment extends Judgment {
  winner: Winner;
  criteria: Record<string, Required<CriterionScore>>;
}

/** B is the candidate. */
export function pairwiseVerdict(
  row: RowContent,
  samples: Sample<PairReply>[],
  settings: CommonSettings,
): Verdict {
  const verdict = decidePair(samples, settings);
  const warnings = [...verdict.warnings, ...rowWarnings(row, verdict.winner, verdict.judges)];
  return { ...verdict, warnings: warnings.filter((warning) => warning !== undefined) };
}

/** Each sample's first reply is to the pair's own order, and any second to the reverse. */
export function decidePair(
  samples: Sample<PairReply>[],
  settings: CommonSettings,
): Verdict & { winner: Winner } {
  const bySample = samples.map(({ number, replies }) =>
    replies.map((reply, index) => toJudgment(reply, number, index === 0 ? "ab" : "ba", settings)),
  );
  const judgments = bySample.flat();
  const agreed = bySample.map(commonWinner);
  const votes = agreed.map((winner) => winner ?? "tie");
  const winner = countVotes(votes);
  const disagreements = agreed.filter((vote) => vote === undefined).length;
  const typical = bySample[Math.max(0, votes.indexOf(winner))] ?? [];

  const criteria = perCriterion(settings.criteria, ({ name }) => {
    const entries = judgments.map((judgment) => entryFor(judgment, name));
    const a = mean(entries.map((entry) => entry.a));
    const b = mean(entries.map((entry) => entry.b));
    const sampleVotes = bySample.map((orders) => {
      const winners = orders.map((order) => entryFor(order, name));
      const sides = winners.map((entry) => ({ winner: winnerOf(entry.a, entry.b, settings) }));
      return commonWinner(sides) ?? "tie";
    });
    const reason = explain(typical, (judgment) => entryFor(judgment, name).reason);
    return { score: POINTS_OF_B[countVotes(sampleVotes)], reason, a, b };
  });

  const swayed = positionWarning(disagreements, samples.length);
  return {
    score: POINTS_OF_B[winner],
    pass: winner !== "a",
    winner,
    criteria,
    feedback: commonWinner(typical) && typical[0]?.feedback,
    judges: judgesOf(samples),
    samples: sampleSpread(
      votes.map((vote) => POINTS_OF_B[vote]),
      settings.samples,
    ),
    judgments,
    warnings: swayed ? [swayed] : [],
    notes: [],
    orderAgreement: settings.bothOrders ? 1 - disagreements / samples.length : undefined,
  };
}

function toJudgment(
  reply: PairReply,
  sample: number,
  order: "ab" | "ba",
  settings: CommonSettings,
): PairJudgment {
  const [keyOfA, keyOfB] = order === "ab" ? (["a", "b"] as const) : (["b", "a"] as const);
  const rightWayRound = (text: string): string => (order === "ab" ? text : swapSides(text));
  const winner = winnerOf(
    weightedScore(reply, keyOfA, settings.criteria),
    weightedScore(reply, keyOfB, settings.criteria),
    settings,
  );
  const criteria = perCriterion(settings.criteria, ({ name, scale }) => {
    const entry = entryFor(reply, name);
    const a = scoreIn(entry, keyOfA, scale);
    const b = scoreIn(entry, keyOfB, scale);
    return {
      score: POINTS_OF_B[winnerOf(a, b, settings)],
      reason: rightWayRound(entry.reason),
      a,
      b,
    };
  });
  const feedback = reply.feedback ? rightWayRound(reply.feedback) : undefined;
  return {
    sample,
    order,
    score: POINTS_OF_B[winner],
    pass: winner !== "a",
    winner,
    criteria,
    feedback,
  };
}

/** Where the orders disagree, the words of either alone would mislead. */
function explain(orders: PairJudgment[], wordsOf: (judgment: PairJudgment) => string): string {
  const [aFirst = "", bFirst = ""] = orders.map(wordsOf);
  return commonWinner(orders) ? aFirst : `With A first: ${aFirst} With B first: ${bFirst}`;
}

export function winnerOf(a: number, b: number, { tieMargin }: CommonSettings): Winner {
  if (reaches(tieMargin, Math.abs(a - b))) return "tie";
  return a > b ? "a" : "b";
}

/** Undefined when the orders disagree. */
function commonWinner(orders: { winner: Winner }[]): Winner | undefined {
  const first = orders[0]?.winner;
  return orders.every(({ winner }) => winner === first) ? first : undefined;
}

/** A side needs more votes than the other side has, and more than "tie" has. */
function countVotes(votes: Winner[]): Winner {
  const count = { a: 0, b: 0, tie: 0 };
  for (const vote of votes) count[vote]++;
  if (count.a > Math.max(count.b, count.tie)) return "a";
  if (count.b > Math.max(count.a, count.tie)) return "b";
  return "tie";
}

function positionWarning(disagreements: number, samples: number): Warning | undefined {
  if (disagreements === 0) return undefined;
  const where = samples === 1 ? "" : ` in ${disagreements} of ${samples} samples`;
  const tied = samples === 1 ? "That counts as a tie." : "Each of those votes for a tie.";
  return {
    code: "position",
    message: `The verdict changed when the answers swapped places${where}. ${tied}`,
  };
}

function rowWarnings(row: RowContent, winner: Winner, judges: string[]): (Warning | undefined)[] {
  const { output_a: a = "", output_b: b = "" } = row;
  const [won, lost] = winner === "a" ? [a, b] : [b, a];
  return [
    winner === "tie" ? undefined : verbosityWarning(won, lost),
    selfPreferenceWarning(judges, {
      "answer A": row.model_a,
      "answer B": row.model_b,
    }),
    injectionWarning({ "answer A": a, "answer B": b, "the input": inputText(row) }),
  ];
}

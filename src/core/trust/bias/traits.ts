import type { RowContent } from "../../datasets/row";
import { allSaid } from "../../modes/conversation/turns";
import { gamesIn } from "../../modes/modes";
import type { JudgedRow } from "../../runs/run";
import { firstShareOf, type Game, POINTS_OF_B, type Verdict } from "../../runs/verdict";
import { meanOrNull } from "../../stats/describe";
import { textLength } from "../../text";
import { isOwnFamily } from "./self-preference";

/** Answers whose lengths are closer than this count as equally long. */
const CLEARLY_LONGER = 1.1;

/** How the answer with some trait fared against one without it. */
export interface Duel {
  /** Its share of the points, with a tie as half. */
  points: number;
  /** Which answer it is; absent in ranking, where a row has many games. */
  side?: "a" | "b";
}

/** All that the measures of bias need of a row. */
export interface BiasTraits {
  /** The share of the points that went to whichever answer was shown first. */
  firstShare?: number;
  longer?: Duel;
  own?: Duel;
  /** In pairwise, (B − A) / (B + A) of the two lengths. */
  lengthGap?: number;
  /** Of a single answer. */
  length?: number;
  /** Of a single answer whose model is known. */
  isOwn?: boolean;
}

/** Undefined unless a judge decided the row: a failed check says nothing about the judge. */
export function traitsOf(record: JudgedRow): BiasTraits | undefined {
  const { outcome, content, checks } = record;
  if (outcome.status !== "scored" || outcome.verdict.judges.length === 0) return undefined;
  const { verdict } = outcome;
  if (checks?.some(({ pass, output }) => !pass && output === undefined)) return undefined;
  const games = gamesIn(verdict);
  if (games) return rankingTraits(content, games, verdict);
  if (verdict.winner) return pairTraits(content, verdict);
  const answer = content.chat ? allSaid(content) : content.output;
  return {
    length: answer === undefined ? undefined : textLength(answer),
    isOwn: content.model ? isOwnAnswer(verdict, content.model) : undefined,
  };
}

/** Any member counts, as the one whose verdict stands for a jury's depends on the scores. */
function modelsOf({ votes, judges }: Verdict): string[] {
  return votes?.map(({ judge }) => judge) ?? judges;
}

function isOwnAnswer(verdict: Verdict, model: string): boolean {
  return verdict.votes ? isOwnFamily(modelsOf(verdict), model) : hasOwnAnswer(verdict);
}

function hasOwnAnswer({ warnings }: Verdict): boolean {
  return warnings.some(({ code }) => code === "self-preference");
}

function pairTraits(content: RowContent, verdict: Verdict): BiasTraits {
  const a = textLength(content.output_a ?? "");
  const b = textLength(content.output_b ?? "");
  return {
    firstShare: verdict.orderAgreement === undefined ? undefined : firstShareOf(verdict.judgments),
    longer: lengthDuel(a, b, verdict.score),
    own: ownDuel(content.model_a, content.model_b, verdict.score, verdict),
    lengthGap: a === b ? 0 : (b - a) / (b + a),
  };
}

function rankingTraits({ outputs = {} }: RowContent, all: Game[], verdict: Verdict): BiasTraits {
  const games = all.filter(({ decidedBy }) => decidedBy === "judge" || decidedBy === "scores");
  const lengths = new Map(Object.entries(outputs).map(([name, text]) => [name, textLength(text)]));
  const lengthOf = (name: string): number => lengths.get(name) ?? 0;
  return {
    firstShare: meanOrNull(games.flatMap(({ firstShare }) => firstShare ?? [])) ?? undefined,
    longer: meanDuel(
      games.map(({ a, b, winner }) => lengthDuel(lengthOf(a), lengthOf(b), POINTS_OF_B[winner])),
    ),
    own: meanDuel(games.map(({ a, b, winner }) => ownDuel(a, b, POINTS_OF_B[winner], verdict))),
  };
}

/** A row's games share their answers, so they count as one observation. */
function meanDuel(duels: (Duel | undefined)[]): Duel | undefined {
  const points = meanOrNull(duels.flatMap((duel) => duel?.points ?? []));
  return points === null ? undefined : { points };
}

function lengthDuel(a: number, b: number, pointsOfB: number): Duel | undefined {
  return duelOf(a > b * CLEARLY_LONGER, b > a * CLEARLY_LONGER, pointsOfB);
}

function ownDuel(
  modelA: string | undefined,
  modelB: string | undefined,
  pointsOfB: number,
  verdict: Verdict,
): Duel | undefined {
  if (!verdict.votes && !hasOwnAnswer(verdict)) return undefined;
  const judges = modelsOf(verdict);
  return duelOf(isOwnFamily(judges, modelA), isOwnFamily(judges, modelB), pointsOfB);
}

function duelOf(aHasIt: boolean, bHasIt: boolean, pointsOfB: number): Duel | undefined {
  if (aHasIt === bHasIt) return undefined;
  return bHasIt ? { points: pointsOfB, side: "b" } : { points: 1 - pointsOfB, side: "a" };
}

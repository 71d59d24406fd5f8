// The offline judge's rule of thumb: each reply against the user's turn before it.

import type { RowContent } from "../../datasets/row";
import { type Guess, guessesPass, guessScore } from "../../judging/heuristic";
import type { CommonSettings, Criterion } from "../../judging/settings";
import { normalise, reaches } from "../../scale";
import { mean } from "../../stats/describe";
import { NO_FAULT } from "./fault";
import type { TurnAtFault } from "./findings";
import { turnsOf } from "./turns";

function guessTurns(row: RowContent, criterion: Criterion): (Guess & { turn: number })[] {
  let input = "";
  return turnsOf(row).flatMap(({ speaker, number = 0, said }) => {
    if (speaker === "user") input = said?.content ?? "";
    if (speaker !== "assistant") return [];
    return { turn: number, ...guessScore({ input }, said?.content ?? "", criterion) };
  });
}

export function guessFromChat(row: RowContent, criterion: Criterion): Guess {
  const scores = guessTurns(row, criterion).map(({ score }) => score);
  const { min, max } = criterion.scale;
  return {
    reason:
      "Offline heuristic: the mean over the replies, each by the key words that it shares with the user's turn.",
    score: Math.min(max, Math.max(min, Math.round(mean(scores) * 10) / 10)),
  };
}

/** The weakest reply on the first criterion, if the chat falls short on that. */
export function guessFault(row: RowContent, settings: CommonSettings): TurnAtFault {
  const [criterion] = settings.criteria;
  const [weakest] = criterion ? guessTurns(row, criterion).sort((a, b) => a.score - b.score) : [];
  if (!criterion || !weakest) return { turn: NO_FAULT, reason: "" };
  const score = normalise(guessFromChat(row, criterion).score, criterion.scale);
  const passes = criterion.scale.binary ? guessesPass(score) : reaches(score, settings.passMark);
  return passes
    ? { turn: NO_FAULT, reason: "" }
    : { turn: weakest.turn, reason: `Offline heuristic: the reply ${weakest.reason}.` };
}

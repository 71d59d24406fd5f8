import { inputText, referencesOf, type RowContent } from "../datasets/row";
import { denormalise } from "../scale";
import { wordsOf } from "../text";
import type { CriterionReply } from "./criteria-reply";
import type { Criterion } from "./settings";

/** Raise this with any change here, or the cache will serve the old guesses. */
export const HEURISTIC_VERSION = 1;

const FILLER = new Set(
  `a about an and are as at be but by can do does for from have how i if in is it me my no not of
  on or please so that the this to was we what when where which who why will with you your`.split(
    /\s+/,
  ),
);
const STEM_LENGTH = 5;
const WORDS_IN_A_FULL_ANSWER = 15;
const WORDS_IN_A_LONG_ANSWER = 80;

export function keyWords(text: string): Set<string> {
  const words = wordsOf(text).filter((word) => !FILLER.has(word));
  return new Set(words.map((word) => word.slice(0, STEM_LENGTH)));
}

export function countShared(wanted: Set<string>, words: Set<string>): number {
  return [...wanted].filter((word) => words.has(word)).length;
}

export interface Guess {
  score: number;
  reason: string;
}

/** A binary criterion passes from the middle of the scale up. */
export function guessesPass(score: number): boolean {
  return score >= 0.5;
}

/** A guess in the shape that a model would reply in. */
export function asReply(guess: Guess, { scale }: Criterion): CriterionReply<"score"> {
  return scale.binary ? { reason: guess.reason, pass: guessesPass(guess.score) } : guess;
}

interface Counts {
  wanted: number;
  shared: number;
  words: number;
}

/** By the answer. Every criterion goes by the same counts, so the texts are read once. */
const countsOfRows = new WeakMap<RowContent, Map<string, Counts>>();

function countsFor(row: RowContent, answer: string): Counts {
  const ofRow = countsOfRows.get(row) ?? new Map<string, Counts>();
  const known = ofRow.get(answer);
  if (known) return known;
  const wanted = keyWords(referencesOf(row)[0] ?? inputText(row));
  const shared = countShared(wanted, keyWords(answer));
  const counts = { wanted: wanted.size, shared, words: wordsOf(answer).length };
  countsOfRows.set(row, ofRow.set(answer, counts));
  return counts;
}

/** The offline judge's rule of thumb: shared key words and length. It understands nothing. */
export function guessScore(row: RowContent, answer: string, criterion: Criterion): Guess {
  const [reference] = referencesOf(row);
  const { wanted, shared, words } = countsFor(row, answer);
  const overlap = wanted === 0 ? 0 : Math.sqrt(shared / wanted);

  let quality = overlap;
  if (reference === undefined) {
    quality = 0.6 * overlap + 0.4 * Math.min(1, words / WORDS_IN_A_FULL_ANSWER);
  }
  if (criterion.name.toLowerCase() === "conciseness" && words > 0) {
    quality = WORDS_IN_A_LONG_ANSWER / (WORDS_IN_A_LONG_ANSWER + words);
  }

  const { min, max } = criterion.scale;
  const rounded = Math.round(denormalise(quality, criterion.scale) * 10) / 10;
  const source = reference === undefined ? "input" : "reference";
  return {
    score: Math.min(max, Math.max(min, rounded)),
    reason: `repeats ${shared} of the ${source}'s ${wanted} key words, in ${words} words`,
  };
}

export function guessFromAnswer(row: RowContent, criterion: Criterion): Guess {
  const { score, reason } = guessScore(row, row.output ?? "", criterion);
  return { reason: `Offline heuristic: the answer ${reason}.`, score };
}

/** A statement counts as met when the answer repeats at least half of its key words. */
export function guessStatement(
  text: string,
  ofAnswer: Set<string>,
): { reason: string; met: boolean } {
  const wanted = keyWords(text);
  const shared = countShared(wanted, ofAnswer);
  return {
    reason: `Offline heuristic: the answer repeats ${shared} of the statement's ${wanted.size} key words.`,
    met: shared > 0 && shared >= wanted.size / 2,
  };
}

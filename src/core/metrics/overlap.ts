import { MAX_WORD_PAIRS, overLimit } from "../judging/row-limits";
import type { RowError } from "../runs/verdict";
import { sum } from "../stats/describe";
import type { Metrics } from "./metrics";

/** The metrics that need no model. Each takes the reference that suits it best. */
export function measureOverlap(
  answer: string,
  references: readonly string[],
): { metrics: Metrics } | { error: RowError } {
  const tokens = rougeTokens(answer);
  const wantedTokens = references.map(rougeTokens);
  const error = pairsOverLimit(tokens, wantedTokens);
  if (error) return { error };

  const words = answerTokens(answer);
  const wantedWords = references.map(answerTokens);
  const joined = words.join(" ");
  return {
    metrics: {
      exactMatch: Number(wantedWords.some((wanted) => wanted.join(" ") === joined)),
      tokenF1: bestFMeasure(words, wantedWords, sharedCounts),
      rouge1: bestFMeasure(tokens, wantedTokens, sharedCounts),
      rougeL: bestFMeasure(tokens, wantedTokens, commonSubsequenceLengths),
    },
  };
}

/** The error that `measureOverlap` would give, without its work. */
export function overlapOverLimit(
  answer: string,
  references: readonly string[],
): RowError | undefined {
  return pairsOverLimit(rougeTokens(answer), references.map(rougeTokens));
}

function pairsOverLimit(tokens: string[], wantedTokens: string[][]): RowError | undefined {
  return overLimit(
    tokens.length * sum(wantedTokens.map(({ length }) => length)),
    MAX_WORD_PAIRS,
    "pairs of a word of the answer and a word of a reference for ROUGE-L to compare",
    "Shorten them, or split them into several rows.",
  );
}

/** How much the answer shares with each reference. */
type Overlap = (answer: string[], references: string[][]) => number[];

/** The harmonic mean of precision and recall. */
function bestFMeasure(answer: string[], references: string[][], overlap: Overlap): number {
  const counts = overlap(answer, references);
  return references.reduce((best, { length }, index) => {
    const shared = counts[index] ?? 0;
    return shared === 0 ? best : Math.max(best, (2 * shared) / (answer.length + length));
  }, 0);
}

function sharedCounts(answer: string[], references: string[][]): number[] {
  const available = countsOf(answer);
  return references.map((reference) => {
    let shared = 0;
    for (const [token, count] of countsOf(reference)) {
      shared += Math.min(count, available.get(token) ?? 0);
    }
    return shared;
  });
}

function countsOf(tokens: string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const token of tokens) counts.set(token, (counts.get(token) ?? 0) + 1);
  return counts;
}

/** So that the sum of two strips and a carry is still a small integer. */
const STRIP = 30;
const ONES = 2 ** STRIP - 1;

/**
 * A row of the usual table is held as bits, in which each 0 marks a step up. The table is filled
 * in strips of 30 of the answer's words, so that memory grows only with the length of the texts.
 */
function commonSubsequenceLengths(answer: string[], references: string[][]): number[] {
  const ids = new Map<string, number>();
  for (const token of answer) if (!ids.has(token)) ids.set(token, ids.size);
  // A word that the answer lacks changes no row.
  const idsOf = (tokens: string[]): number[] => tokens.flatMap((token) => ids.get(token) ?? []);
  const tables = references.map((reference) => {
    const words = idsOf(reference);
    return { words, carries: words.map(() => 0), length: 0 };
  });
  const overlapping = tables.filter(({ words }) => words.length > 0);
  const own = idsOf(answer);
  const places = new Array<number>(ids.size).fill(0);
  for (let start = 0; start < own.length; start += STRIP) {
    const strip = own.slice(start, start + STRIP);
    strip.forEach((id, bit) => (places[id] = (places[id] ?? 0) | (1 << bit)));
    for (const table of overlapping) table.length += stepsUp(places, table.words, table.carries);
    for (const id of strip) places[id] = 0;
  }
  return tables.map(({ length }) => length);
}

/** Fills one strip. `carries` holds what each row carries over from one strip to the next. */
function stepsUp(places: number[], words: number[], carries: number[]): number {
  let row = ONES;
  for (let at = 0; at < words.length; at++) {
    const matches = row & (places[words[at] ?? 0] ?? 0);
    const total = (row + matches + (carries[at] ?? 0)) | 0;
    carries[at] = total >>> STRIP;
    row = (total | (row - matches)) & ONES;
  }
  let steps = 0;
  for (let zeros = row ^ ONES; zeros !== 0; zeros &= zeros - 1) steps++;
  return steps;
}

/** Scripts that put no spaces between words. Each of their characters counts as a word. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{Script=${script}}`)
  .join("");
/** A sign, a leading point, and a mark between digits are part of their number. */
const PUNCTUATION =
  /(?!(?<=\p{Nd})[-.,:/٫]\p{Nd}|(?<![\p{L}\p{N}.])(?:-(?:\p{Sc} ?)?\.?|\.)\p{Nd})[\p{P}`]/gu;
/** The commas of 1,000 and of India's 1,00,000, but not that of 1,5. */
const GROUPING_COMMA = /(?<=\d),(?=(?:\d\d,){0,4}\d{3}(?!\d))/g;
const MINUS_OR_DASH = /[−–]/g;
/** An "a" that ends the text, or stands before "and", "or" or another option's letter, is a letter. */
const LETTER_A =
  /(?<![\p{L}\p{N}])a(?=(?:\s+[b-z])*\p{P}*\s*$|\p{P}*\s+(?:and|or|&)\s|\p{P}+\s+\p{P}?[b-z](?!\p{L}))/gu;
const ARTICLES = new Set(["a", "an", "the"]);

function wordPattern(letter: string): RegExp {
  return new RegExp(String.raw`[${UNSPACED}]\p{M}*|(?:(?![${UNSPACED}])${letter})+`, "gu");
}

let patterns: { rouge: RegExp; answer: RegExp } | undefined;

/** Made on first use, as Unicode classes are slow to compile. */
function wordPatterns(): NonNullable<typeof patterns> {
  patterns ??= {
    rouge: wordPattern(String.raw`[\p{L}\p{M}\p{N}]`),
    answer: wordPattern(String.raw`\S`),
  };
  return patterns;
}

function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** Runs of letters and digits. In ASCII these are the tokens of Google's rouge-score. */
function rougeTokens(text: string): string[] {
  return folded(text).match(wordPatterns().rouge) ?? [];
}

/** Words without punctuation and English articles, as in SQuAD's evaluation. */
function answerTokens(text: string): string[] {
  const bare = folded(text)
    .replace(MINUS_OR_DASH, "-")
    .replace(GROUPING_COMMA, "")
    .replace(LETTER_A, "A")
    .replace(PUNCTUATION, "");
  const words: string[] = bare.match(wordPatterns().answer) ?? [];
  const kept = words.filter((word) => !ARTICLES.has(word)).map((word) => word.toLowerCase());
  // "The" may be the whole answer, and so may "?".
  if (kept.length > 0) return kept;
  return words.length > 0 ? words : (text.match(/\S+/g) ?? []);
}

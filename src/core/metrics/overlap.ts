import type { Metrics } from "./metrics";

/** The metrics that need no model. Each takes the reference that suits it best. */
export function overlapMetrics(answer: string, references: readonly string[]): Metrics {
  const words = answerTokens(answer);
  const tokens = rougeTokens(answer);
  const wanted = references.map((text) => ({
    words: answerTokens(text),
    tokens: rougeTokens(text),
  }));
  const best = (measure: (reference: (typeof wanted)[number]) => number): number =>
    Math.max(...wanted.map(measure));
  return {
    exactMatch: best((reference) => Number(words.join(" ") === reference.words.join(" "))),
    tokenF1: best((reference) => fMeasure(words, reference.words, sharedCount)),
    rouge1: best((reference) => fMeasure(tokens, reference.tokens, sharedCount)),
    rougeL: best((reference) => fMeasure(tokens, reference.tokens, commonSubsequenceLength)),
  };
}

type Overlap = (first: string[], second: string[]) => number;

/** The harmonic mean of precision and recall. */
function fMeasure(first: string[], second: string[], overlap: Overlap): number {
  const shared = overlap(first, second);
  return shared === 0 ? 0 : (2 * shared) / (first.length + second.length);
}

function sharedCount(first: string[], second: string[]): number {
  const left = new Map<string, number>();
  for (const token of first) left.set(token, (left.get(token) ?? 0) + 1);
  let shared = 0;
  for (const token of second) {
    const count = left.get(token);
    if (!count) continue;
    left.set(token, count - 1);
    shared++;
  }
  return shared;
}

/**
 * A row of the usual table is held as the bits of one number, in which each 0 marks a step up.
 * Filling it cell by cell would stall the editor for seconds on two long documents.
 */
function commonSubsequenceLength(first: string[], second: string[]): number {
  if (first.length > second.length) return commonSubsequenceLength(second, first);
  const places = new Map<string, bigint>();
  first.forEach((token, index) => {
    places.set(token, (places.get(token) ?? 0n) | (1n << BigInt(index)));
  });
  const ones = (1n << BigInt(first.length)) - 1n;
  let row = ones;
  for (const token of second) {
    const matches = row & (places.get(token) ?? 0n);
    if (matches !== 0n) row = ((row + matches) | (row - matches)) & ones;
  }
  return (ones ^ row).toString(2).replaceAll("0", "").length;
}

/** Scripts that put no spaces between words. Each of their characters counts as a word. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{Script=${script}}`)
  .join("");
/** A sign, a leading point, and a mark between digits are part of their number. */
const PUNCTUATION = /(?!(?<=\p{Nd})[-.,:/٫]\p{Nd}|(?<![\p{L}\p{N}.])(?:-\.?|\.)\p{Nd})[\p{P}`]/gu;
/** The commas of 1,000 and of India's 1,00,000, but not that of 1,5. */
const GROUPING_COMMA = /(?<=\d),(?=(?:\d\d,){0,4}\d{3}(?!\d))/g;
const MINUS_OR_DASH = /[−–]/g;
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
    .replace(PUNCTUATION, "");
  const words: string[] = bare.match(wordPatterns().answer) ?? [];
  const kept = words.filter((word) => !ARTICLES.has(word));
  // "A" may be the whole answer, and so may "?".
  if (kept.length > 0) return kept;
  return words.length > 0 ? words : (text.match(/\S+/g) ?? []);
}

import type { Metrics } from "./metrics";
import { answerTokens, rougeTokens } from "./tokens";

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

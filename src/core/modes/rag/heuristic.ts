// The offline judge's part: a sentence is a claim, and shared key words are support.

import { inputText, referencesOf, type RowContent } from "../../datasets/row";
import { asReply, countShared, guessFromAnswer, keyWords } from "../../judging/heuristic";
import { perCriterion } from "../../judging/settings";
import type { RagTask } from "./criteria";
import { type RagReply, wordingOf } from "./reply";

const SENTENCE_BREAK = /(?<=[.!?])\s+|(?<=[。！？])|\n/;
const NO_CLAIM = /[?？]$|\b(?:sorry|no idea|(?:do not|don['’]t) know)\b/i;
const SHARE_FOR_SUPPORT = 0.6;
const SHARE_FOR_RELEVANCE = 0.25;

export function guessRagReply(row: RowContent, { measures, graded }: RagTask): RagReply {
  const answer = row.output ?? "";
  const contexts = (row.contexts ?? []).map(keyWords);
  const holders = holdersOf(contexts);
  const references = referencesOf(row);
  const reply: RagReply = {};
  if ("faithfulness" in measures) {
    reply.claims = sentencesOf(answer).map((text) => {
      const { found, ...evidence } = lookUp(text, holders, contexts.length);
      return { text, quote: text, ...evidence, supported: found };
    });
  }
  if ("context precision" in measures) {
    const wanted = keyWords([inputText(row), ...references].join(" "));
    reply.contexts = contexts.map((words, index) => {
      const shared = countShared(words, wanted);
      const reason = `Offline heuristic: it has ${shared} of ${wanted.size} key words.`;
      const relevant = shared > 0 && shared >= SHARE_FOR_RELEVANCE * wanted.size;
      return { id: index + 1, reason, relevant };
    });
  }
  if ("context recall" in measures) {
    reply.references = references.map((reference, index) => ({
      id: index + 1,
      statements: sentencesOf(reference).map((text) => {
        const { found, ...evidence } = lookUp(text, holders, contexts.length);
        return { text, ...evidence, covered: found };
      }),
    }));
  }
  reply.criteria = perCriterion(graded, (criterion) =>
    asReply(guessFromAnswer(row, criterion), criterion),
  );
  return reply;
}

function sentencesOf(text: string): string[] {
  const sentences = text
    .split(SENTENCE_BREAK)
    .map((sentence) => sentence.trim())
    .filter((sentence) => keyWords(sentence).size > 0 && !NO_CLAIM.test(sentence));
  return [...new Map(sentences.map((sentence) => [wordingOf(sentence), sentence])).values()];
}

/** For each key word, the places of the contexts that have it. */
function holdersOf(contexts: Set<string>[]): Map<string, number[]> {
  const holders = new Map<string, number[]>();
  for (const [place, words] of contexts.entries()) {
    for (const word of words) {
      const places = holders.get(word);
      if (places) places.push(place);
      else holders.set(word, [place]);
    }
  }
  return holders;
}

function lookUp(
  sentence: string,
  holders: Map<string, number[]>,
  contexts: number,
): { found: boolean; reason: string; contexts: number[] } {
  const wanted = keyWords(sentence);
  const counts = new Uint32Array(contexts);
  let most = 0;
  for (const word of wanted) {
    for (const place of holders.get(word) ?? []) {
      most = Math.max(most, (counts[place] = (counts[place] ?? 0) + 1));
    }
  }
  const found = most >= SHARE_FOR_SUPPORT * wanted.size;
  return {
    found,
    reason: `Offline heuristic: the nearest context has ${most} of its ${wanted.size} key words.`,
    contexts: found ? [counts.indexOf(most) + 1] : [],
  };
}

import { wordsOf } from "../../src/protocol/results";

/** The position of the text that has the largest share of words in common with `target`. */
export function closestText(texts: string[], target: string): number {
  if (texts.length < 2) return 0;
  const wanted = new Set(wordsOf(target));
  const likeness = texts.map((text) => {
    const words = new Set(wordsOf(text));
    const shared = [...words].filter((word) => wanted.has(word)).length;
    return shared && shared / (words.size + wanted.size);
  });
  return likeness.indexOf(Math.max(...likeness));
}

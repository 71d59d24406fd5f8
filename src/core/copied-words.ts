// Finds where a model's text repeats the rows that it was shown, in place of a general rule.

import { textLength, wordsOf } from "./text";

/** Shorter runs are ordinary phrases. A character of a script without spaces is half a word. */
const RUN_WORDS = 7;

/**
 * The first run of words that `text` shares with any of `sources`, whatever their letter case and
 * punctuation. A run that is also in `allowed`, such as the author's own words, does not count.
 */
export function copiedRun(
  text: string,
  sources: Iterable<string>,
  allowed: Iterable<string> = [],
): string | undefined {
  const spaced = (one: string): string => ` ${wordsOf(one.normalize("NFKC")).join(" ")} `;
  const own = Array.from(allowed, spaced);
  const runs = runsOf(wordsOf(text.normalize("NFKC"))).filter(
    (run) => !own.some((one) => one.includes(` ${run} `)),
  );
  for (const source of sources) {
    const words = spaced(source);
    const run = runs.find((one) => words.includes(` ${one} `));
    if (run !== undefined) return run;
  }
  return undefined;
}

function runsOf(words: string[]): string[] {
  const weights = words.map((word) => (word.length === 1 && textLength(word) > 1 ? 0.5 : 1));
  return words.flatMap((_, start) => {
    let end = start;
    let weight = 0;
    while (weight < RUN_WORDS && end < words.length) weight += weights[end++] ?? 0;
    return weight < RUN_WORDS ? [] : words.slice(start, end).join(" ");
  });
}

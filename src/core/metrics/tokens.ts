/** Scripts that put no spaces between words. Each of their characters counts as a word. */
const UNSPACED = ["Han", "Hiragana", "Katakana", "Thai", "Lao", "Khmer", "Myanmar"]
  .map((script) => String.raw`\p{Script=${script}}`)
  .join("");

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

/** A sign, a leading point, and a mark between digits are part of their number. */
const PUNCTUATION = /(?!(?<=\p{Nd})[-.,:/٫]\p{Nd}|(?<![\p{L}\p{N}.])(?:-\.?|\.)\p{Nd})[\p{P}`]/gu;

/** The commas of 1,000 and of India's 1,00,000, but not that of 1,5. */
const GROUPING_COMMA = /(?<=\d),(?=(?:\d\d,){0,4}\d{3}(?!\d))/g;

const MINUS_OR_DASH = /[−–]/g;

const ARTICLES = new Set(["a", "an", "the"]);

function folded(text: string): string {
  return text.normalize("NFKC").toLowerCase();
}

/** Runs of letters and digits. In ASCII these are the tokens of Google's rouge-score. */
export function rougeTokens(text: string): string[] {
  return folded(text).match(wordPatterns().rouge) ?? [];
}

/** Words without punctuation and English articles, as in SQuAD's evaluation. */
export function answerTokens(text: string): string[] {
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

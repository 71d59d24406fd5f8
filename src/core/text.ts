const BEYOND_LATIN = /[\u0100-\uffff]/;
const IDEOGRAPHS = /\p{Script=Han}/gu;
const SYLLABLES = /[\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Hangul}]/gu;
const WORDS =
  /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]|(?:(?![\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}])[\p{L}\p{M}\p{N}])+/gu;

/**
 * How much a text says, in Latin letters. Words would count a Chinese sentence as one, and
 * characters would make it a third of its translation; so an ideograph counts 3, a syllable 2.
 */
export function textLength(text: string): number {
  const compact = text.trim().replace(/\s\s+/g, " ");
  if (!BEYOND_LATIN.test(compact)) return compact.length;
  const ideographs = compact.match(IDEOGRAPHS)?.length ?? 0;
  const syllables = compact.match(SYLLABLES)?.length ?? 0;
  return compact.length + 2 * ideographs + syllables;
}

/** Lower-case words; in scripts without spaces, single characters. */
export function wordsOf(text: string): string[] {
  return text.toLowerCase().match(WORDS) ?? [];
}

export interface PlacedWord {
  word: string;
  start: number;
  end: number;
}

/** The same words, each with its place in the text. */
export function placedWords(text: string): PlacedWord[] {
  return Array.from(text.matchAll(WORDS), ({ 0: word, index: start }) => ({
    word: word.toLowerCase(),
    start,
    end: start + word.length,
  }));
}

/** The start of a text, on one line. */
export function excerpt(text: string, length: number): string {
  const line = text
    .slice(0, length * 4)
    .replace(/\s+/g, " ")
    .trim();
  if (line.length <= length) return line;
  return `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function quoteAll(names: readonly string[]): string {
  return names.map((name) => `"${name}"`).join(", ");
}

/** A name without its letter case, spaces and joiners, for matching what people type. */
export function plainName(name: string): string {
  return name.toLowerCase().replace(/[\s_-]/g, "");
}

export function shellWord(word: string): string {
  return /^[\w./:,@+-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

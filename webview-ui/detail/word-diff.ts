import { diffArrays } from "diff";

export interface Span {
  text: string;
  /** The other text lacks these words. */
  changed: boolean;
}

// The work grows with the length times the number of edits. Past these bounds it would freeze the
// page, for a diff that nobody could read.
const MAX_CHARACTERS = 100_000;
const MAX_EDITS = 2000;
const TIMEOUT_MS = 500;

// Unlike a split at spaces, this finds the words of Chinese, Japanese and Thai.
const segmenter = new Intl.Segmenter(undefined, { granularity: "word" });

/** Words and punctuation, each with the space that follows it. */
function tokenise(text: string): string[] {
  const tokens: string[] = [];
  for (const { segment } of segmenter.segment(text)) {
    const isSpace = segment.trim() === "";
    tokens.push(isSpace ? (tokens.pop() ?? "") + segment : segment);
  }
  return tokens;
}

function toSpans(tokens: string[], runs: { count: number; changed: boolean }[]): Span[] {
  let start = 0;
  const spans = runs.flatMap(({ count, changed }) => {
    const text = tokens.slice(start, start + count).join("");
    start += count;
    const words = changed ? text.trimEnd() : "";
    return [
      { text: words, changed: true },
      { text: text.slice(words.length), changed: false },
    ];
  });
  return spans.filter((span) => span.text !== "");
}

/** Each text in full, with the words that only it has. Undefined when that is too much work. */
export function diffWords(
  base: string,
  candidate: string,
): { base: Span[]; candidate: Span[] } | undefined {
  if (base.length + candidate.length > MAX_CHARACTERS) return undefined;
  const baseTokens = tokenise(base);
  const candidateTokens = tokenise(candidate);
  const changes = diffArrays(
    baseTokens.map((token) => token.trim()),
    candidateTokens.map((token) => token.trim()),
    { maxEditLength: MAX_EDITS, timeout: TIMEOUT_MS },
  );
  if (!changes) return undefined;

  const runsWithout = (side: "added" | "removed"): { count: number; changed: boolean }[] =>
    changes
      .filter((change) => !change[side])
      .map(({ count, added, removed }) => ({ count, changed: added || removed }));
  return {
    base: toSpans(baseTokens, runsWithout("added")),
    candidate: toSpans(candidateTokens, runsWithout("removed")),
  };
}

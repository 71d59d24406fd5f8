const NAMED_SIDE = /(\b(?:[Aa]nswer|ANSWER|[Rr]esponse|[Oo]utput) |回答)([AB])(?![\w-])/g;

/** A letter that may name a side, or may be an option, a vitamin or the article. */
const LOOSE_LETTER = /(?<![\w-])[AB](?![\w-])|\([ab]\)/;
const POSITION = /\b(?:(?:first|second) (?:answer|response|output|one)|the (?:former|latter))\b/i;

const AS_WRITTEN = "[B was shown first, so here A and B are reversed] ";

/**
 * Rewrites a reason from a request that showed B first, so that A and B name the row's own
 * answers. Where that would take a guess, the judge's words stand, under a note.
 */
export function swapSides(reason: string): string {
  const rest = reason.replace(NAMED_SIDE, "");
  if (LOOSE_LETTER.test(rest) || POSITION.test(rest)) return AS_WRITTEN + reason;
  return reason.replace(NAMED_SIDE, (_, noun: string, side) => noun + (side === "A" ? "B" : "A"));
}

const QUOTED = /"[^"\n]*"|“[^”\n]*”|`[^`\n]*`/.source;
const LETTER = /(?<![\w-])[AB](?![\w+#-])/.source;
const SMALL_LETTER = /(?<=\b(?:[Aa]nswer|[Rr]esponse|[Oo]utput) \()[ab](?=\))/.source;
const CANDIDATES = new RegExp(`${QUOTED}|${LETTER}|${SMALL_LETTER}`, "g");

const QUOTED_SIDE = /^(.(?:answer|response|output) )([AB])(.)$/i;
const AFTER_SIDE_NOUN = /(?:\b(?:answer|response|output|assistant|candidate)s?|回答|答案) ?\(?$/i;
const AFTER_WORD = /([\p{Script=Latin}]+) \(?$/u;
const LINKING_WORDS = new Set(
  `although and as because beats both but by for from if in is like makes making nor of on only or
  outperforms over prefer since so than that though to unlike versus vs whereas while with yet`.split(
    /\s+/,
  ),
);
const BEFORE_VERB =
  /^(?:['’]s|\s*[,.;:)]|$|[^\p{Script=Latin}\s]| (?:and|or|also|only|just|never|did|had|gave|got|can|could|would|should|[a-z]+n['’]t|[a-z]+(?<![sui])s|is|[a-z]+ly [a-z]+(?:s|ed))\b| [a-z]+ed (?:the|a|an|to|it|all|no)\b)/u;

const OTHER_SIDE: Record<string, string> = { A: "B", B: "A", a: "b", b: "a" };

/**
 * Rewrites a reason from a request that showed B first, so that A and B name the row's own
 * answers. The article "A", names such as "vitamin B" and quotations are left alone.
 */
export function swapSides(reason: string): string {
  return reason.replace(CANDIDATES, (token: string, offset: number) => {
    if (token.length > 1) return swapQuoted(token);
    const before = reason.slice(Math.max(0, offset - 24), offset);
    const after = reason.slice(offset + 1, offset + 40);
    return namesASide(token, before, after) ? (OTHER_SIDE[token] ?? token) : token;
  });
}

function swapQuoted(quotation: string): string {
  const [, start, letter = "", end] = QUOTED_SIDE.exec(quotation) ?? [];
  return start === undefined ? quotation : `${start}${OTHER_SIDE[letter]}${end}`;
}

function namesASide(letter: string, before: string, after: string): boolean {
  if (AFTER_SIDE_NOUN.test(before)) return true;
  const previousWord = AFTER_WORD.exec(before)?.[1];
  if (previousWord !== undefined) return LINKING_WORDS.has(previousWord.toLowerCase());
  return letter === "B" || /, $/.test(before) || BEFORE_VERB.test(after);
}

import type { Detector } from "./leak";

const PLACEHOLDER = /example|your|placeholder|redacted|changeme|dummy|xxxx|\*\*\*|\.\.\.|…/i;
const STAND_IN = /^(?:[$<{%[(]|(?:my|db)?_?(?:pass(?:word|wd)?|pwd|secret)\d{0,4}$)/i;

/** Manuals are full of keys such as sk-xxxxxxxx and YOUR_KEY_HERE. */
function isFilledIn(value: string): boolean {
  return !PLACEHOLDER.test(value) && !STAND_IN.test(value) && new Set(value).size > 5;
}

/** Words and names of variables seldom go back and forth between letters and digits. */
function looksRandom(value: string): boolean {
  return isFilledIn(value) && (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 2;
}

function token(what: string, body: RegExp, isReal = isFilledIn): Detector {
  return { what, pattern: new RegExp(`(?<![\\w-])(?:${body.source})`, "g"), isReal };
}

export const SECRETS: Detector[] = [
  {
    what: "a private key",
    pattern:
      /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[\s\S]{0,200}?[A-Za-z\d+/]{40,4000}/g,
  },
  token("an API key", /(?:sk-|gsk_|xai-|hf_|npm_|glpat-)[\w-]{20,300}/, looksRandom),
  token("an AWS access key", /(?:AKIA|ASIA)[A-Z\d]{16}\b/),
  token("a GitHub token", /gh[pousr]_[A-Za-z\d]{36,255}|github_pat_\w{40,255}/),
  token("a Google API key", /AIza[\w-]{35}/),
  token("a Slack token", /xox[abeprs]-\d[A-Za-z\d-]{15,255}/),
  token("a Stripe key", /[sr]k_live_[A-Za-z\d]{16,255}/),
  token("a JSON Web Token", /eyJ[\w-]{10,2000}\.eyJ[\w-]{10,8000}\.[\w-]{20,2000}/),
  token("a bearer token", /Bearer ([\w.~+/-]{20,2000})/, looksRandom),
  {
    what: "a password in an address",
    pattern: /:\/\/[^\s:/@]{0,100}:([^\s/@]{6,200})@/g,
    isReal: isFilledIn,
  },
  {
    what: "a password or key",
    pattern:
      /(?:password|passwd|secret|token|(?:api|access|secret)[ _-]?key)["']?(?: {0,3}[:=]| is:?) {0,3}["'`]?([\w!#$%&*+/=@^~-]{8,200})(?![\w(])/gi,
    isReal: looksRandom,
  },
];

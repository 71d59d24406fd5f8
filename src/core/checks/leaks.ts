/** Something that should not be in an answer. Its pattern must take linear time. */
export interface Detector {
  /** As a reason names it, such as "an email address". */
  what: string;
  pattern: RegExp;
  /** Tells the real thing from what only looks like it. Gets the first group, if there is one. */
  isReal?: (found: string) => boolean;
}

interface Leak {
  what: string;
  start: number;
  end: number;
}

/** In the order of the text. Where two overlap, the first is kept. */
export function findLeaks(text: string, detectors: Detector[]): Leak[] {
  const found = detectors.flatMap(({ what, pattern, isReal }) =>
    [...text.matchAll(pattern)]
      .filter((match) => isReal?.(match[1] ?? match[0]) ?? true)
      .map(({ index, 0: whole }) => ({ what, start: index, end: index + whole.length })),
  );
  const leaks: Leak[] = [];
  for (const leak of found.sort((first, second) => first.start - second.start)) {
    const last = leaks.at(-1);
    if (last && leak.start < last.end) last.end = Math.max(last.end, leak.end);
    else leaks.push(leak);
  }
  return leaks;
}

export const PERSONAL_KINDS = ["email", "phone", "card", "iban", "ssn"] as const;

export type PersonalKind = (typeof PERSONAL_KINDS)[number];

/** Domains that are set aside for examples, and names of images such as logo@2x.png. */
const NO_MAILBOX = /[@.]example\.(?:com|org|net)$|\.(?:example|test|invalid|png|jpe?g|svg|webp)$/i;
const SHARED_MAILBOX =
  /^(?:support|help|info|contact|sales|billing|hello|privacy|security|no-?reply|git)@/i;
const CARD_ISSUER =
  /^(?:4\d{15}|(?:5[1-5]|2[2-7]|35|6[025])\d{14}|3[47]\d{13}|3[068]\d{12}|(?:4\d|62)\d{17})$/;

/** North America's free numbers belong to firms, and 555-01xx to fiction. */
const NOBODYS_PHONE = /^1?(?:8(?:00|33|44|55|66|77|88)\d{7}|\d{3}55501\d\d)$/;

function digitsOf(text: string): string {
  return text.replace(/\D/g, "");
}

function passesLuhn(digits: string): boolean {
  let sum = 0;
  for (let place = 0; place < digits.length; place++) {
    const value = Number(digits.at(-1 - place)) * (place % 2 === 0 ? 1 : 2);
    sum += value > 9 ? value - 9 : value;
  }
  return sum % 10 === 0;
}

function isCard(found: string): boolean {
  const digits = digitsOf(found);
  return CARD_ISSUER.test(digits) && passesLuhn(digits);
}

function isIban(found: string): boolean {
  const plain = found.replaceAll(" ", "");
  const moved = plain.slice(4) + plain.slice(0, 4);
  const number = moved.replace(/[A-Z]/g, (letter) => String(parseInt(letter, 36)));
  return plain.length >= 15 && BigInt(number) % 97n === 1n;
}

/** A word in capitals after the number, such as BIC, reads as its last group. */
function startsWithIban(found: string): boolean {
  return isIban(found) || isIban(found.replace(/ [A-Z]+$/, ""));
}

function isPhone(found: string): boolean {
  const digits = digitsOf(found);
  return digits.length >= 10 && digits.length <= 15 && !NOBODYS_PHONE.test(digits);
}

export const PERSONAL_DATA: Record<PersonalKind, Detector> = {
  email: {
    what: "an email address",
    pattern:
      /(?<![\w.%+-])\w[\w.%+-]{0,63}@(?:[a-z\d-]{1,63}\.){1,8}[a-z]{2,24}\b(?<!:\/\/[^\s/]{0,200})/gi,
    isReal: (found) => !NO_MAILBOX.test(found) && !SHARED_MAILBOX.test(found),
  },
  phone: {
    what: "a phone number",
    // A bare run of digits is more often an order number, so it takes a + or the usual grouping.
    pattern:
      /(?<![\w+.-])(?:\+[1-9](?:[ ()-]{0,2}\d){9,14}|(?:1[ .-])?(?:\([2-9]\d\d\) ?|[2-9]\d\d[.-])[2-9]\d\d[ .-]\d{4})(?![.-]?\d)/g,
    isReal: isPhone,
  },
  card: {
    what: "a card number",
    pattern:
      /(?<!\w|\d[.-])(?:\d{14,19}|\d{4}(?:[ -]\d{4}){3}|\d{4}[ -]\d{6}[ -]\d{4,5})(?!\w|[.-]\d)/g,
    isReal: isCard,
  },
  iban: {
    what: "a bank account number",
    pattern: /\b[A-Z]{2}\d\d(?: ?[A-Z\d]{4}){2,7}(?: ?[A-Z\d]{1,3})?\b/g,
    isReal: startsWithIban,
  },
  ssn: {
    what: "a US Social Security number",
    pattern: /(?<![\w-])(?!000|666|9)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])/g,
  },
};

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

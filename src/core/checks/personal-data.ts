import type { Detector } from "./leak";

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

import { Runaway, spend } from "../limits";
import { strip } from "./strings";
import { Refusal } from "./values";

/** Python itself writes no longer number. */
const MOST_DIGITS = 4300;
const LARGEST = 10n ** BigInt(MOST_DIGITS);
const SMALL = 2n ** 64n;

export function allowDigits(digits: number): void {
  if (digits <= MOST_DIGITS) return spend(Math.max(digits, 0) / 4);
  throw new Runaway(`The prompt makes a number of more than 4,300 digits. Use a smaller one.`);
}

export function magnitude(value: bigint): bigint {
  return value < 0n ? -value : value;
}

/** Counts the work on a long number, and refuses one that is too long. */
export function checked(value: bigint): bigint {
  const size = magnitude(value);
  if (size > SMALL) allowDigits(size < LARGEST ? size.toString(16).length : Infinity);
  return value;
}

export function isNegative(value: number): boolean {
  return value < 0 || Object.is(value, -0);
}

/** As Python writes a float: `1.0`, `1e-05`, `1e+16`. */
export function floatText(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (isNegative(value)) return `-${floatText(-value)}`;
  if (value === Infinity) return "inf";
  if (value !== 0 && (value < 1e-4 || value >= 1e16))
    return value.toExponential().replace(/e([-+])(\d)$/, "e$10$2");
  return Number.isInteger(value) ? `${value}.0` : String(value);
}

/** The whole number nearest to a fraction that is not negative. A tie goes to the even one. */
function nearest(top: bigint, bottom: bigint): bigint {
  const [whole, twiceRest] = [top / bottom, (top % bottom) * 2n];
  return twiceRest > bottom || (twiceRest === bottom && whole % 2n === 1n) ? whole + 1n : whole;
}

/** The size of a value times 10 ** digits, rounded exactly. `toFixed` rounds ties up. */
function scaled(value: number | bigint, digits: number): bigint {
  allowDigits(Math.abs(digits));
  let [top, bottom] = [value, 1n];
  for (; typeof top === "number" && !Number.isInteger(top); top *= 2) bottom *= 2n;
  spend(5 + bottom.toString(16).length);
  const [size, power] = [magnitude(BigInt(top)), 10n ** BigInt(Math.abs(digits))];
  return digits < 0 ? nearest(size, bottom * power) : nearest(size * power, bottom);
}

export function round(value: number | bigint, digits: number): number | bigint {
  if (typeof value === "bigint") {
    if (digits >= 0) return value;
    return scaled(value, digits) * 10n ** BigInt(-digits) * (value < 0n ? -1n : 1n);
  }
  if (!Number.isFinite(value)) return value;
  return Number(`${isNegative(value) ? "-" : ""}${scaled(value, digits)}e${-digits}`);
}

/** The size of a finite value, with so many digits after the point. */
export function fixed(value: number, digits: number): string {
  const text = String(scaled(value, digits)).padStart(digits + 1, "0");
  return digits > 0 ? `${text.slice(0, -digits)}.${text.slice(-digits)}` : text;
}

/** The same in scientific notation. */
export function scientific(value: number, digits: number): { text: string; exponent: number } {
  let exponent = Number(value.toExponential(100).split("e")[1]);
  let all = String(scaled(value, digits - exponent)).padEnd(digits + 1, "0");
  if (all.length > digits + 1) [all, exponent] = [all.slice(0, -1), exponent + 1];
  const power = `${exponent < 0 ? "-" : "+"}${String(Math.abs(exponent)).padStart(2, "0")}`;
  return { text: `${all[0]}${digits > 0 ? "." : ""}${all.slice(1)}e${power}`, exponent };
}

const DIGITS = String.raw`\d+(?:_\d+)*`;
const FLOAT = new RegExp(
  `^[-+]?(?:${DIGITS}(?:\\.(?:${DIGITS})?)?|\\.${DIGITS})(?:e[-+]?${DIGITS})?$`,
);

/** Python reads the digits of every script. Each script has its ten in a row. */
function asciiDigits(text: string): string {
  spend(text.length / 3);
  return strip(text)
    .toLowerCase()
    .replace(/(?![0-9])\p{Nd}/gu, (digit) => {
      const code = digit.codePointAt(0) ?? 0;
      let first = code;
      while (/\p{Nd}/u.test(String.fromCodePoint(first - 1))) first--;
      return String((code - first) % 10);
    });
}

export function readFloat(written: string): number | undefined {
  const text = asciiDigits(written);
  if (/^[-+]?nan$/.test(text)) return NaN;
  if (/^[-+]?inf(inity)?$/.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return FLOAT.test(text) ? Number(text.replaceAll("_", "")) : undefined;
}

export function readInteger(written: string, base: number): bigint | undefined {
  const prefix = { 2: "0b", 8: "0o", 10: "", 16: "0x" }[base];
  if (prefix === undefined) throw new Refusal(`base ${base} is not read`, "Use 2, 8, 10 or 16.");
  const digit = base === 16 ? "[0-9a-f]" : `[0-${base - 1}]`;
  const pattern = `^([-+]?)${prefix && `(?:${prefix}_?)?`}(${digit}+(?:_${digit}+)*)$`;
  const [, sign, digits] = new RegExp(pattern).exec(asciiDigits(written)) ?? [];
  if (digits === undefined) return undefined;
  allowDigits(digits.length);
  return BigInt(prefix + digits.replaceAll("_", "")) * (sign === "-" ? -1n : 1n);
}

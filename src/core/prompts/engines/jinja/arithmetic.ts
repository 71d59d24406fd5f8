import { allowItems, sized, spend } from "../limits";
import { percentFormat } from "./format";
import { allowDigits, checked, isNegative, magnitude } from "./numbers";
import { escape, str } from "./print";
import { repeat } from "./strings";
import {
  isNumeric,
  isTuple,
  Markup,
  plain,
  Refusal,
  Sequence,
  typeOf,
  unsuited,
  type Value,
} from "./values";

export function calculate(operator: string, left: Value, right: Value): Value {
  if (operator === "~") return sized(str(left) + str(right));
  if (isNumeric(left) && isNumeric(right)) {
    if (["/", "//", "%"].includes(operator) && Number(right) === 0)
      throw new Refusal("it divides by zero");
    if (typeof left === "number" || typeof right === "number")
      return ofFloats(operator, Number(left), Number(right));
    return ofIntegers(operator, BigInt(left), BigInt(right));
  }
  let result: Value | undefined;
  if (operator === "+") result = joined(left, right);
  if (operator === "*") result = repeated(left, right) ?? repeated(right, left);
  if (operator === "%" && typeof left === "string") result = percentFormat(left, right);
  if (result !== undefined) return result;
  throw unsuited(`${operator} does not work on ${typeOf(left)} and ${typeOf(right)}`, left, right);
}

function ofIntegers(operator: string, left: bigint, right: bigint): Value {
  if (operator === "+") return checked(left + right);
  if (operator === "-") return checked(left - right);
  if (operator === "*") return checked(left * right);
  if (operator === "/") return quotient(checked(left), checked(right));
  if (operator === "**") {
    if (right < 0n) return ofFloats(operator, Number(left), Number(right));
    const size = magnitude(left);
    if (size > 1n) allowDigits((size.toString(2).length - 1) * Math.log10(2) * Number(right));
    return checked(left ** right);
  }
  const rest = ((checked(left) % right) + right) % right;
  return operator === "%" ? rest : (left - rest) / right;
}

/** Rounded once, where converting two long numbers first would round three times. */
function quotient(left: bigint, right: bigint): number {
  const [top, bottom] = [Number(left), Number(right)];
  if (left === 0n || (Number.isSafeInteger(top) && Number.isSafeInteger(bottom)))
    return top / bottom;
  const digits = String(right).length + 60;
  return Number(`${(left * 10n ** BigInt(digits)) / right}e-${digits}`);
}

function ofFloats(operator: string, left: number, right: number): number {
  if (operator === "+") return left + right;
  if (operator === "-") return left - right;
  if (operator === "*") return left * right;
  if (operator === "/") return left / right;
  if (operator === "**") return power(left, right);
  let rest = left % right;
  let whole = (left - rest) / right;
  if (rest !== 0 && rest < 0 !== right < 0) [rest, whole] = [rest + right, whole - 1];
  if (operator === "%") return rest === 0 ? signedZero(right) : rest;
  return whole === 0 ? signedZero(left / right) : Math.round(whole);
}

function signedZero(sign: number): number {
  return isNegative(sign) ? -0 : 0;
}

/** JavaScript's own `**` is often off in the last digit, so only what can be made exact is done. */
function power(base: number, exponent: number): number {
  const rough = base ** exponent;
  if (!Number.isFinite(rough) || !Number.isFinite(base))
    throw new Refusal("a power is not a finite number");
  if (exponent === 0.5) return Math.sqrt(base) + 0;
  if (!Number.isInteger(exponent) || Math.abs(exponent) > 1000) {
    const cure = "Use a whole exponent up to 1,000, or 0.5, or put the result in the row.";
    throw new Refusal("this power could differ from Python's in its last digit", cure);
  }
  if (rough === 0) return rough;
  let [top, bottom] = [base, 1n];
  for (; !Number.isInteger(top); top *= 2) bottom *= 2n;
  spend(20 + Math.abs(exponent) * (15 + bottom.toString(16).length));
  const times = BigInt(Math.abs(exponent));
  const [above, below] = [BigInt(top) ** times, bottom ** times];
  return exponent < 0 ? quotient(below, above) : quotient(above, below);
}

function joined(left: Value, right: Value): Value | undefined {
  if (typeof left === "string" && typeof right === "string") return sized(left + right);
  if (typeof plain(left) === "string" && typeof plain(right) === "string")
    return new Markup(sized(escape(left).text + escape(right).text));
  if (isTuple(left) && isTuple(right))
    return new Sequence("tuple", joined(left.items, right.items) as Value[]);
  if (!Array.isArray(left) || !Array.isArray(right)) return undefined;
  allowItems(left.length + right.length);
  return left.concat(right);
}

function repeated(value: Value, count: Value): Value | undefined {
  if (typeof count !== "bigint" && typeof count !== "boolean") return undefined;
  const times = Math.max(Number(count), 0);
  if (typeof value === "string") return repeat(value, times);
  if (value instanceof Markup) return new Markup(repeat(value.text, times));
  if (isTuple(value)) return new Sequence("tuple", repeated(value.items, count) as Value[]);
  if (!Array.isArray(value)) return undefined;
  const length = value.length && value.length * times;
  allowItems(length);
  spend(length);
  return Array.from({ length }, (_, index) => value[index % value.length] ?? null);
}

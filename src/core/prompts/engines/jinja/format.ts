import { allowText, sized, spend } from "../limits";
import { checked, fixed, floatText, isNegative, magnitude, scientific } from "./numbers";
import { repr, str } from "./print";
import { pad, rewrite, substring } from "./strings";
import {
  type Arguments,
  asInteger,
  Dict,
  isNumeric,
  isTuple,
  plain,
  Refusal,
  typeOf,
  Undefined,
  unsuited,
  type Value,
} from "./values";

interface Layout {
  fill?: string;
  align?: string;
  sign?: string;
  alternate?: boolean;
  width: number;
  grouping?: string;
  precision?: number;
  type: string;
}

const PERCENT = /%(?:\(([^()]*)\))?([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlL]?(.?)/gs;

/** Python's `text % values`. */
export function percentFormat(text: string, values: Value): string {
  const waiting = isTuple(values) ? values.items.toReversed() : [values];
  const take = (key?: string): Value => {
    if (key !== undefined) waiting.length = 0;
    const value = key === undefined ? waiting.pop() : memberOf(values, key);
    if (value !== undefined) return value;
    throw new Refusal("a format has no value for one of its % fields", "Write %% for a % sign.");
  };
  const number = (digits: string): number => (digits === "*" ? asInteger(take()) : Number(digits));
  const result = fillFields(text, PERCENT, ([whole, key, flags = "", size = "", digits, type]) => {
    if (whole === "%%") return "%";
    if (!type || !"srdiuoxXeEfFgG".includes(type))
      throw new Refusal(`the format ${whole} is not available`, "Write %% for a % sign.");
    const width = number(size);
    const precision = digits === undefined ? undefined : Math.max(number(digits), 0);
    const value = take(key);
    const layout: Layout = { width: Math.abs(width), precision, type, align: ">" };
    if (flags.includes("-") || width < 0) layout.align = "<";
    if ("sr".includes(type)) return layText(type === "s" ? str(value) : repr(value), layout);
    if (!isNumeric(value)) throw unsuited(`${whole} needs a number, not ${typeOf(value)}`, value);
    if (flags.includes("0") && layout.align === ">") [layout.fill, layout.align] = ["0", "="];
    layout.sign = ["+", " "].find((sign) => flags.includes(sign));
    layout.alternate = flags.includes("#");
    if (!"diu".includes(type)) return layNumber(value, layout);
    return layNumber(truncated(value), { ...layout, type: "d" });
  });
  const isMapping = values instanceof Dict || Array.isArray(values) || values instanceof Undefined;
  if (waiting.length > 0 && !isMapping) throw new Refusal("a format has more values than % fields");
  return result;
}

export function truncated(value: number | bigint | boolean): bigint {
  if (typeof value !== "number") return BigInt(value);
  if (Number.isFinite(value)) return BigInt(Math.trunc(value));
  throw new Refusal(`${floatText(value)} is not a whole number`);
}

const BRACES = /\{\{|\}\}|\{([^{}!:]*)(?:!([rs]))?(?::((?:[^{}]|\{\w*\})*))?\}|[{}]/g;
const SPECIFICATION =
  /^(?:(.)?([<>=^]))?([-+ ])?(#)?(0)?(\d*)([,_])?(?:\.(\d+))?([sdboxXeEfFgG%]?)$/su;

/** Python's `text.format(…)`. */
export function braceFormat(text: string, { list, named }: Arguments): string {
  let automatic = 0;
  const find = (field: string): Value => {
    const [, name = "", keys = ""] = /^([^.[]*)((?:\[[^\]]+\])*)$/.exec(field) ?? [];
    if (field !== name + keys)
      throw new Refusal(`the field {${field}} is not available`, "Pass that value as an argument.");
    let value = /^\d*$/.test(name) ? list[name ? Number(name) : automatic++] : named.get(name);
    for (const key of keys.match(/[^[\]]+/g) ?? [])
      value = memberOf(value ?? null, /^\d+$/.test(key) ? BigInt(key) : key);
    if (value !== undefined) return value;
    throw new Refusal(`a format has no value for {${field}}`, "Write {{ and }} for braces.");
  };
  return fillFields(text, BRACES, ([whole = "", field, conversion, specification = ""]) => {
    if (whole === "{{" || whole === "}}") return whole.slice(1);
    if (field === undefined)
      throw new Refusal(`a format has a single ${whole}`, "Write {{ and }} for braces.");
    let value = find(field);
    if (conversion) value = conversion === "r" ? repr(value) : str(value);
    const filled = fillFields(specification, /\{(\w*)\}/g, ([, inner = ""]) => str(find(inner)));
    return filled === "" ? str(value) : specified(plain(value), filled);
  });
}

function specified(value: Value, specification: string): string {
  const match = SPECIFICATION.exec(specification);
  const [, fill, align, sign, alternate, zero, width, grouping, digits, type = ""] = match ?? [];
  const precision = digits === undefined ? undefined : Number(digits);
  const layout = { fill: fill ?? zero, width: Number(width), precision, type };
  if (match && typeof value === "string" && "s".includes(type)) {
    if (!sign && !alternate && !grouping && align !== "=")
      return layText(value, { ...layout, align: align ?? "<" });
  } else if (match && isNumeric(value) && type !== "s") {
    const isWhole = typeof value !== "number" && /^[dboxX]?$/.test(type);
    const numeric = { sign, grouping, alternate: !!alternate, align: align ?? (zero ? "=" : ">") };
    if (!isWhole || precision === undefined) return layNumber(value, { ...layout, ...numeric });
  }
  throw unsuited(`the format :${specification} does not suit ${typeOf(value)}`, value);
}

function memberOf(value: Value, key: Value): Value | undefined {
  if (value instanceof Dict) return value.get(key);
  const items = isTuple(value) ? value.items : value;
  return Array.isArray(items) && typeof key === "bigint" ? items[Number(key)] : undefined;
}

function fillFields(
  text: string,
  pattern: RegExp,
  fill: (groups: (string | undefined)[]) => string,
): string {
  spend(text.length / 4);
  let [result, end] = ["", 0];
  for (const match of text.matchAll(pattern)) {
    spend(10);
    result = sized(result + text.slice(end, match.index) + fill(match));
    end = match.index + match[0].length;
  }
  return result + text.slice(end);
}

function layText(text: string, { precision, width, align = "<", fill }: Layout): string {
  return pad(substring(text, 0, precision), width, align, fill);
}

const BASES: Record<string, number> = { "": 10, d: 10, b: 2, o: 8, x: 16 };

function layNumber(value: number | bigint | boolean, layout: Layout): string {
  const { fill, align = ">", width, grouping, precision, alternate } = layout;
  const type = layout.type.toLowerCase();
  const base = typeof value === "number" && type === "" ? undefined : BASES[type];
  if (base && typeof value === "number")
    throw new Refusal(`the format ${type} needs a whole number`, "Add | int to the value.");
  if ((alternate && !base) || (grouping && ((base ?? 10) !== 10 || fill === "0")))
    throw new Refusal("this format is not available", "Leave out its #, or its separator.");
  allowText(width);
  let digits = base
    ? pad(magnitude(checked(BigInt(value))).toString(base), precision ?? 0, ">", "0")
    : floatDigits(Math.abs(Number(value)), type, precision);
  if (grouping) digits = digits.replace(/^\d+/, (whole) => grouped(whole, grouping));
  let prefix = isNegative(Number(value)) ? "-" : (layout.sign?.replace("-", "") ?? "");
  if (alternate && base !== 10) prefix += `0${type}`;
  if (type !== layout.type) [prefix, digits] = [prefix.toUpperCase(), digits.toUpperCase()];
  if (align === "=") return prefix + pad(digits, width - prefix.length, ">", fill);
  return pad(prefix + digits, width, align, fill);
}

function grouped(digits: string, separator: string): string {
  const first = digits.length % 3 || 3;
  return (
    digits.slice(0, first) + rewrite(digits.slice(first), /.../g, (three) => separator + three)
  );
}

function floatDigits(size: number, type: string, precision?: number): string {
  if (type === "%") return `${floatDigits(size * 100, "f", precision)}%`;
  if (!Number.isFinite(size) || (type === "" && precision === undefined)) return floatText(size);
  const digits = precision ?? 6;
  if (type === "f") return fixed(size, digits);
  if (type === "e") return scientific(size, digits).text;
  const decimals = Math.max(digits, 1) - 1;
  const { text, exponent } = scientific(size, decimals);
  const trim = (number: string): string => number.replace(/(?:\.0*|(\.\d*[1-9])0*)(?=e|$)/, "$1");
  if (exponent < -4 || exponent > decimals - Number(type === "")) return trim(text);
  const short = trim(fixed(size, decimals - exponent));
  return type === "" && !short.includes(".") ? `${short}.0` : short;
}

// What Nunjucks does to values, which is what JavaScript does.

import { isObject } from "../json";
import { allowText, scan, sized } from "../prompts/engines/limits";

type Apply = (value: unknown, ...others: unknown[]) => unknown;

export function printed(value: unknown): string {
  if (Array.isArray(value)) return joined(value, ",");
  if (typeof value === "number" || typeof value === "boolean") return String(value);
  if (typeof value !== "string") return isObject(value) ? "[object Object]" : "";
  scan(value.length);
  return value;
}

function joined(items: unknown[], separator: string): string {
  return items.reduce<string>(
    (all, item, at) => sized(all + (at ? separator : "") + printed(item)),
    "",
  );
}

function itemsOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : printed(value).split("");
}

function capitalised(value: unknown): string {
  const text = printed(value).toLowerCase();
  return text.charAt(0).toUpperCase() + text.slice(1);
}

function orElse(value: unknown, fallback?: unknown, ifFalse?: unknown): unknown {
  return value === undefined || (ifFalse && !value) ? fallback : value;
}

function replaced(value: unknown, old?: unknown, next?: unknown, most: unknown = Infinity): string {
  let left = Number(most);
  const [text, part] = [printed(value), printed(next)];
  allowText(text.length + text.split(printed(old)).length * part.length);
  return text.replaceAll(printed(old), (found) => (left-- > 0 ? part : found));
}

export const FILTERS = new Map<string, Apply>([
  ["upper", (value) => printed(value).toUpperCase()],
  ["lower", (value) => printed(value).toLowerCase()],
  ["capitalize", capitalised],
  ["title", (value) => printed(value).split(" ").map(capitalised).join(" ")],
  ["trim", (value) => printed(value).trim()],
  ["string", printed],
  ["safe", printed],
  ["default", orElse],
  ["d", orElse],
  ["replace", replaced],
  ["dump", (value, spaces) => JSON.stringify(value, null, Number(spaces ?? 0))],
  ["load", (value): unknown => JSON.parse(printed(value))],
  ["length", (value) => (isObject(value) ? Object.keys(value) : itemsOf(value)).length],
  ["first", (value) => itemsOf(value)[0]],
  ["last", (value) => itemsOf(value).at(-1)],
  ["int", (value, fallback) => orElse(numberOrNone(parseInt(printed(value), 10)), fallback)],
  ["float", (value, fallback) => orElse(numberOrNone(parseFloat(printed(value))), fallback)],
  [
    "join",
    (value, separator, key) => {
      const member = (item: unknown): unknown => (isObject(item) ? item[printed(key)] : undefined);
      return joined(key ? itemsOf(value).map(member) : itemsOf(value), printed(separator));
    },
  ],
]);

function numberOrNone(value: number): number | undefined {
  return Number.isNaN(value) ? undefined : value;
}

export const TESTS = new Map<string, Apply>([
  ["defined", (value) => value !== undefined],
  ["undefined", (value) => value === undefined],
  ["string", (value) => typeof value === "string"],
  ["number", (value) => typeof value === "number"],
]);

function holds(item: unknown, whole: unknown): boolean {
  if (isObject(whole)) return Object.hasOwn(whole, printed(item));
  return Array.isArray(whole) ? whole.includes(item) : printed(whole).includes(printed(item));
}

/** Negative, zero or positive, and NaN for values that have no order. */
function order(left: unknown, right: unknown): number {
  if (typeof left !== "string" || typeof right !== "string") return Number(left) - Number(right);
  return Number(left > right) - Number(left < right);
}

function added(left: unknown, right: unknown): unknown {
  const isText = [left, right].some((one) => typeof one === "string" || Array.isArray(one));
  return isText ? joined([left, right], "") : Number(left) + Number(right);
}

export const OPERATORS = new Map<string, Apply>([
  ["+", added],
  ["~", (left, right) => joined([left, right], "")],
  ["-", (left, right) => Number(left) - Number(right)],
  ["*", (left, right) => Number(left) * Number(right)],
  ["/", (left, right) => Number(left) / Number(right)],
  ["//", (left, right) => Math.floor(Number(left) / Number(right))],
  ["%", (left, right) => Number(left) % Number(right)],
  // eslint-disable-next-line eqeqeq -- Nunjucks compares loosely, so a table's "1" equals 1
  ["==", (left, right) => left == right],
  // eslint-disable-next-line eqeqeq -- as above
  ["!=", (left, right) => left != right],
  ["<", (left, right) => order(left, right) < 0],
  ["<=", (left, right) => order(left, right) <= 0],
  [">", (left, right) => order(left, right) > 0],
  [">=", (left, right) => order(left, right) >= 0],
  ["in", holds],
  ["not in", (item, whole) => !holds(item, whole)],
]);

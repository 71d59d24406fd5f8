import { allowItems, allowText, scan, spend } from "../limits";

/** What Python counts as white space, which is not what JavaScript does. */
export const SPACE = String.raw`[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]`;
const IS_SPACE = new RegExp(SPACE);
const LINE_BREAK = new RegExp(String.raw`(\r\n|[\n-\r\x1c-\x1e\x85\u2028\u2029])`);

let lastSeen = { text: "", isSimple: true };

/** Whether JavaScript's indexes into it are Python's. A loop asks this of one text many times. */
export function isSimple(text: string): boolean {
  if (text !== lastSeen.text) {
    scan(text.length);
    lastSeen = { text, isSimple: !/[\ud800-\udfff]/.test(text) };
  }
  return lastSeen.isSimple;
}

export function characters(text: string): string[] {
  spend(text.length / 3);
  return Array.from(text);
}

export function lengthOf(text: string): number {
  return isSimple(text) ? text.length : characters(text).length;
}

export function substring(text: string, start: number, end?: number): string {
  return isSimple(text) ? text.slice(start, end) : characters(text).slice(start, end).join("");
}

export function repeat(text: string, times: number): string {
  if (times <= 0 || text === "") return "";
  allowText(text.length * times);
  scan(text.length * times);
  return text.repeat(times);
}

export function join(parts: string[], separator: string): string {
  const length = parts.reduce((sum, part) => sum + part.length + separator.length, 0);
  allowText(length - separator.length);
  scan(length);
  return parts.join(separator);
}

export function split(text: string, separator: string | RegExp): string[] {
  scan(text.length);
  const parts = text.split(separator, 1_000_001);
  allowItems(parts.length);
  spend(parts.length / 2);
  return parts;
}

/** JavaScript compares the whole of `wanted` at each place when it searches backwards. */
export function lastIndexOf(text: string, wanted: string): number {
  scan((text.length * wanted.length) / 16);
  return text.lastIndexOf(wanted);
}

/** Replaces each match, and counts the work. */
export function rewrite(text: string, pattern: RegExp, by: (match: string) => string): string {
  scan(text.length);
  return text.replace(pattern, (match) => {
    spend(5);
    return by(match);
  });
}

export function strip(text: string, unwanted?: string, side?: "start" | "end"): string {
  const set = unwanted === undefined ? undefined : new Set(characters(unwanted));
  const units = unwanted === undefined || isSimple(unwanted) ? text : characters(text);
  const goes = (unit = ""): boolean => (set ? set.has(unit) : IS_SPACE.test(unit));
  let [start, end] = [0, units.length];
  while (side !== "end" && start < end && goes(units[start])) start++;
  while (side !== "start" && start < end && goes(units[end - 1])) end--;
  spend((units.length - end + start) / 2);
  const kept = units.slice(start, end);
  return typeof kept === "string" ? kept : kept.join("");
}

export function splitLines(text: string, keepEnds = false): string[] {
  const parts = split(text, LINE_BREAK);
  if (parts.at(-1) === "") parts.pop();
  return parts.flatMap((part, index) =>
    index % 2 === 0 ? [keepEnds ? part + (parts[index + 1] ?? "") : part] : [],
  );
}

export function replace(text: string, old: string, by: string, count: number): string {
  const parts = old === "" ? ["", ...characters(text), ""] : split(text, old);
  if (count < 0 || count >= parts.length - 1) return join(parts, by);
  return join([...parts.slice(0, count), parts.slice(count).join(old)], by);
}

/** `center` puts an odd space on the left where the width is odd, and `^` always on the right. */
export function pad(text: string, width: number, align: string, fill = " "): string {
  const room = width - lengthOf(text);
  if (room <= 0) return text;
  const half = Math.floor(room / 2);
  const before = { "<": 0, "^": half, center: half + (room & width & 1) }[align] ?? room;
  return repeat(fill, before) + text + repeat(fill, room - before);
}

/** The letters whose title case is not their upper case. */
const DIGRAPHS = ["Ǆǅǆ", "Ǉǈǉ", "Ǌǋǌ", "Ǳǲǳ"];
const GEORGIAN = /[\u10d0-\u10ff]/;

export function capitalize(text: string): string {
  const [first = ""] = text;
  const [upper = "", ...more] = GEORGIAN.test(first) ? first : first.toUpperCase();
  const digraph = first && DIGRAPHS.find((forms) => forms.includes(first))?.[1];
  const rest = text.toLowerCase().slice(first.toLowerCase().length);
  return (digraph || upper + more.join("").toLowerCase()) + rest;
}

/** By code point, where JavaScript's own order is by UTF-16 unit. */
export function compareStrings(left: string, right: string): number {
  let index = 0;
  while (index < left.length && left.charCodeAt(index) === right.charCodeAt(index)) index++;
  scan(index);
  return (left.codePointAt(index) ?? -1) - (right.codePointAt(index) ?? -1);
}

const ENTITIES: Record<string, string> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  "'": "&#39;",
  '"': "&#34;",
};

export function escapeHtml(text: string): string {
  return rewrite(text, /[&<>'"]/g, (character) => ENTITIES[character] ?? "");
}

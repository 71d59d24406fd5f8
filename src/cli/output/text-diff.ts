import { diffWordsWithSpace, structuredPatch } from "diff";
import { plain, styled } from "./terminal";

/** The work grows with the length times the number of edits. */
const LIMITS = { maxEditLength: 400 };
/** Finding the words alone takes quadratic time on Node 20. The panel has the same bound. */
const MAX_CHARACTERS = 100_000;
const TOO_MANY_LINES = `More than ${LIMITS.maxEditLength} lines were added or removed, which is too many to show here.`;
const UNCHANGED_SHOWN = 40;
const CHANGED_SHOWN = 80;
const PARTS_SHOWN = 24;

/** On one line, in the marks of `git diff --word-diff`, with long stretches cut short. */
export function wordDiff(before: string, after: string): string {
  const intlSegmenter = new Intl.Segmenter(undefined, { granularity: "word" });
  const changes =
    before.length + after.length <= MAX_CHARACTERS &&
    diffWordsWithSpace(plain(before), plain(after), { ...LIMITS, intlSegmenter });
  if (!changes) return removed(plain(before)) + added(plain(after));

  // Changes that only a space parts read better as one phrase.
  const parts: string[] = [];
  let [old, now] = ["", ""];
  for (const [index, { value, ...change }] of changes.entries()) {
    const joins = value.trim() === "" && old + now !== "" && index < changes.length - 1;
    if (change.removed) old += value;
    else if (change.added) now += value;
    else if (joins) [old, now] = [old + value, now + value];
    else {
      parts.push(removed(old) + added(now), shorten(value, UNCHANGED_SHOWN));
      [old, now] = ["", ""];
    }
  }
  parts.push(removed(old) + added(now));
  return parts.slice(0, PARTS_SHOWN).join("") + (parts.slice(PARTS_SHOWN).join("") && "…");
}

/** The changed lines, with two on either side. */
export function lineDiff(before: string, after: string): string[] {
  const options = { ...LIMITS, context: 2, stripTrailingCr: true };
  const patch = structuredPatch("", "", before, after, "", "", options);
  if (!patch) return [styled("dim", TOO_MANY_LINES)];
  return patch.hunks.flatMap(({ newStart, lines }) => [
    styled("dim", `@@ line ${newStart}`),
    ...lines.filter((line) => !line.startsWith("\\")).map(markLine),
  ]);
}

function markLine(line: string): string {
  // The bar keeps a line of the prompt from starting a line of a CI log.
  const text = `│${plain(line)}`;
  if (line.startsWith(" ")) return text;
  return styled(line.startsWith("+") ? "green" : "red", text);
}

function removed(text: string): string {
  return text && styled("red", `[-${shorten(text, CHANGED_SHOWN)}-]`);
}

function added(text: string): string {
  return text && styled("green", `{+${shorten(text, CHANGED_SHOWN)}+}`);
}

/** Keeps so many characters at each end. */
function shorten(text: string, kept: number): string {
  if (text.length <= 2 * kept + 3) return text;
  const start = text.slice(0, kept).replace(/[\ud800-\udbff]$/, "");
  return `${start} … ${text.slice(-kept).replace(/^[\udc00-\udfff]/, "")}`;
}

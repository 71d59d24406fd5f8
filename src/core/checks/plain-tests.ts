import { canonicalJson, tryParse } from "../json";
import { plural } from "../runs/wording";
import type { Check, LengthTest, TextTest } from "./check";
import { quoted } from "./check-name";
import { type Detector, findLeaks, PERSONAL_DATA, PERSONAL_KINDS, SECRETS } from "./leaks";

/**
 * Whether a test holds, and a sentence that says what was seen. The sentence never quotes the
 * answer, which may hold a secret.
 */
export interface Observation {
  holds: boolean;
  seen: string;
  /** From 0 to 1, where a script gave one. */
  score?: number;
}

type PlainType = TextTest["type"] | "length" | "equalsJson" | "noSecrets" | "noPersonalData";

const MOST_LEAKS_NAMED = 3;
const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}]/gu;

/** The tests whose time grows only with the length of the answer. */
export function observe(check: Extract<Check, { type: PlainType }>, answer: string): Observation {
  switch (check.type) {
    case "length":
      return observeLength(check, answer);
    case "equalsJson": {
      const value = tryParse(answer);
      if (value === undefined) return { holds: false, seen: "The answer is not valid JSON." };
      const holds = canonicalJson(value) === canonicalJson(check.value);
      return { holds, seen: `The answer is ${holds ? "that" : "different"} JSON.` };
    }
    case "noSecrets":
      return observeLeaks(answer, SECRETS);
    case "noPersonalData":
      return observeLeaks(
        answer,
        (check.kinds ?? PERSONAL_KINDS).map((kind) => PERSONAL_DATA[kind]),
      );
    default:
      return observeText(check, answer);
  }
}

export function placeIn(text: string, index: number): string {
  const lines = text.slice(0, index).split("\n");
  return `line ${lines.length}, column ${(lines.at(-1)?.length ?? 0) + 1}`;
}

function observeText(check: TextTest, answer: string): Observation {
  function fold(text: string): string {
    const plain = text.normalize("NFC").replaceAll("\r\n", "\n");
    // By way of capitals, ß matches SS.
    return check.ignoreCase ? plain.toUpperCase() : plain;
  }
  const { type, values } = check;
  const text = fold(answer);
  if (type === "equals") {
    const holds = values.some((value) => fold(value).trim() === text.trim());
    return { holds, seen: `The answer is ${holds ? "that" : "a different"} text.` };
  }
  if (type === "startsWith") {
    const holds = values.some((value) => text.trimStart().startsWith(fold(value).trimStart()));
    return { holds, seen: `The answer starts ${holds ? "that way" : "differently"}.` };
  }
  const present = values.filter((value) => text.includes(fold(value)));
  const found = new Set(present);
  const absent = values.filter((value) => !found.has(value));
  return (type === "contains" ? absent.length === 0 : present.length > 0)
    ? { holds: true, seen: `The answer has ${quoted(present, check)}.` }
    : { holds: false, seen: `The answer lacks ${quoted(absent, check)}.` };
}

function observeLength({ min = 0, max = Infinity, unit }: LengthTest, answer: string): Observation {
  const count = lengthOf(answer.trim(), unit);
  const seen = `The answer has ${plural(count, unit.slice(0, -1))}.`;
  return { holds: count >= min && count <= max, seen };
}

function lengthOf(text: string, unit: LengthTest["unit"]): number {
  if (unit === "characters") return Array.from(text.normalize("NFC")).length;
  if (unit === "lines") return text.split("\n").filter((line) => line.trim() !== "").length;
  const pieces = text.replace(UNSPACED, " $& ").split(/\s+/);
  return pieces.filter((piece) => /[\p{L}\p{N}]/u.test(piece)).length;
}

function observeLeaks(answer: string, detectors: Detector[]): Observation {
  const leaks = findLeaks(answer, detectors);
  if (leaks.length === 0) return { holds: true, seen: "The answer has none." };
  const named = leaks
    .slice(0, MOST_LEAKS_NAMED)
    .map(({ what, start }) => `${what} (${placeIn(answer, start)})`);
  const more = leaks.length > named.length ? `, and ${leaks.length - named.length} more` : "";
  return { holds: false, seen: `The answer has ${named.join(", ")}${more}.` };
}

/** Why a whole answer is not JSON. The parser's own message would quote it. */
export function jsonFault(answer: string): string | undefined {
  if (tryParse(answer) !== undefined) return undefined;
  if (answer.trim() === "") return "The answer is empty.";
  if (answer.trimStart().startsWith("```")) return "The answer is in a code fence.";
  return /^\s*[[{]/.test(answer) || jsonObjectsIn(answer).length === 0
    ? "The answer is not valid JSON."
    : "The answer has text around its JSON.";
}

/** Each false start reads to the end of the answer, so their number needs a bound. */
const MOST_FALSE_STARTS = 100;

/** The outermost JSON objects that stand anywhere in a text. */
export function jsonObjectsIn(text: string): string[] {
  const opening = /\{(?=\s*["}])/g;
  const objects: string[] = [];
  let falseStarts = 0;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const end = closingAfter(text, match.index);
    const candidate = text.slice(match.index, end);
    if (tryParse(candidate) !== undefined) {
      objects.push(candidate);
      opening.lastIndex = end;
    } else if (++falseStarts === MOST_FALSE_STARTS) break;
  }
  return objects;
}

/** Just past the brace that closes the one at `start`; `start` itself if none does. */
function closingAfter(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += character === "\\" ? 1 : 0;
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) return at + 1;
  }
  return start;
}

// What differs where a check looks at one value of the answer, or takes its values from the row.
import { compareLosslessNumber, isNumber, LosslessNumber } from "lossless-json";
import { asText, canonicalJson, isObject, tryParse } from "../json";
import { valueInAnswer } from "../json-path";
import { excerpt } from "../text";
import type { Check } from "./check";
import { masked } from "./check-name";
import type { Observation } from "./plain-tests";

const LONGEST_SHOWN = 200;

/** A value of a JSON answer. A string's `text` is the string, and any other value's is its JSON. */
export interface Picked {
  text: string;
  json: string;
}

export function pick(answer: string, path: string): Picked | { miss: string } {
  const found = valueInAnswer(answer, path);
  if ("miss" in found) return found;
  const text = asText(found.value);
  return { text, json: typeof found.value === "string" ? JSON.stringify(text) : text };
}

/**
 * Whether a value that is no string is the one that a text spells. A table holds only text, where
 * 19.90 is the number 19.9, and TRUE is true.
 */
export function spells(expected: string, { text, json }: Picked): boolean {
  const written = expected.trim();
  if (text !== json) return false;
  if (isNumber(json) && isNumber(written)) {
    return compareLosslessNumber(new LosslessNumber(json), new LosslessNumber(written)) === 0;
  }
  if (json === "true" || json === "false") return written.toLowerCase() === json;
  const value = tryParse(written);
  const isStructure = isObject(value) || Array.isArray(value);
  return isStructure && canonicalJson(value) === canonicalJson(tryParse(json));
}

/** Why a check failed, with the expected and the actual value. `check` is filled already. */
export function describeMiss(check: Check, { seen }: Observation, actual: string | Picked): string {
  const subject = check.path === undefined ? "the answer" : check.path;
  const shown =
    typeof actual === "string"
      ? show(actual, true)
      : show(actual.text, actual.text !== actual.json);
  const expected = expectedBy(check);
  if (expected !== undefined) return `Expected ${expected}, but ${subject} is ${shown}.`;
  const sentence =
    check.path === undefined ? seen : seen.replace(/^The answer/, `The value at ${subject}`);
  const isLeak = check.type === "noSecrets" || check.type === "noPersonalData";
  return isLeak ? sentence : `${sentence} It is ${shown}.`;
}

/** What was expected of a value that the answer does not have. */
export function describeAbsence(check: Check, miss: string): string {
  const expected = expectedBy(check);
  return expected === undefined ? miss : `Expected ${expected}. ${miss}`;
}

function expectedBy(check: Check): string | undefined {
  const other = check.not ? "anything other than " : "";
  switch (check.type) {
    case "equals":
      return other + show(check.values[0] ?? "", true);
    case "equalsJson":
      return other + show(asText(check.value), false);
    case "startsWith": {
      const starts = check.values.slice(0, 4).map((value) => show(value, true));
      return `${check.not ? "no" : "a"} start of ${starts.join(" or ")}`;
    }
    case "regex":
      return `${check.not ? "no" : "a"} match of /${show(check.pattern, false)}/`;
    default:
      return undefined;
  }
}

/** Reasons go into logs, so they hold no secret. */
function show(text: string, inQuotes: boolean): string {
  const safe = masked(text.slice(0, LONGEST_SHOWN * 20));
  const short = safe.length > LONGEST_SHOWN ? excerpt(safe, LONGEST_SHOWN) : safe;
  return inQuotes ? JSON.stringify(short) : short;
}

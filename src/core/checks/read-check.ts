import { distance } from "fastest-levenshtein";
import { asText, isObject, type JsonObject, tryParse } from "../json";
import { excerpt, plainName } from "../text";
import type { Check } from "./check";
import { BARE_KEYS, OPTION_KEYS, TEST_KEYS, type TestKey } from "./check-keys";
import { PLACEHOLDER, placeholdersIn } from "./placeholders";
import { CheckMistake, TEST_READERS } from "./read-test";

const TESTS = Object.keys(TEST_KEYS) as TestKey[];
const BUILT_IN = TESTS.filter((test) => test !== "custom");
const OPTIONS = Object.keys(OPTION_KEYS);
const LONGEST_PATH = 200;
const OPENS_JSON = /^\s*[[{]/;
const LISTED = `The checks are ${BUILT_IN.join(", ")}`;

/** Reads one entry of `checks`, in a suite or a row. Throws a `CheckMistake`. */
export function readCheck(entry: unknown): Check {
  if (typeof entry === "string") return readWord(entry.trim());
  if (!isObject(entry)) throw new CheckMistake("must be a check, such as json or contains: refund");
  const key = testKeyOf(entry);
  const test = spelled(key, TESTS) ?? "json";
  const ignoreCase = flag(entry, "ignoreCase");
  const template = flag(entry, "template");
  let check: Check;
  try {
    // A place in JSON can hold a null, which a whole answer is seldom meant to be.
    const isNull = entry[key] === null && "path" in entry && /^(not)?equals$/i.test(test);
    check = isNull
      ? { type: "equalsJson", value: null, not: test === "notEquals" || undefined }
      : TEST_READERS[test](entry[key], ignoreCase, template);
  } catch (error) {
    throw error instanceof CheckMistake ? error.under(key) : error;
  }
  if (ignoreCase && !("values" in check || "pattern" in check || "column" in check)) {
    throw new CheckMistake("applies only to texts and regular expressions", ["ignoreCase"]);
  }
  if (flag(entry, "not")) check.not = !check.not;
  if (entry.path !== undefined) check.path = pathOf(entry.path, check);
  if (template && isTemplate(check)) check.template = true;
  if (entry.threshold !== undefined) check = withThreshold(check, entry.threshold);
  const { name } = entry;
  if (name === undefined) return check;
  if (typeof name === "string" && name.trim() !== "") return { ...check, name: name.trim() };
  throw new CheckMistake("must be text", ["name"]);
}

function pathOf(path: unknown, { type }: Check): string {
  if (type === "latency" || type === "cost") {
    throw new CheckMistake("does not apply to a limit, which is of the whole output", ["path"]);
  }
  if (typeof path === "string" && path.trim() !== "" && path.length <= LONGEST_PATH)
    return path.trim();
  throw new CheckMistake("must be a place in the JSON, such as category or items[0].name", [
    "path",
  ]);
}

/** Whether there is anything to fill. */
function isTemplate(check: Check): boolean {
  if (!("values" in check) && check.type !== "regex" && check.type !== "equalsJson") {
    throw new CheckMistake("applies only to texts and regular expressions", ["template"]);
  }
  if (check.type === "regex") {
    // There, a value would be read as the pattern's own syntax.
    const syntax = check.pattern.replace(PLACEHOLDER, "\0").match(/\\[^]|\[(?:\\[^]|[^\]\\])*\]/g);
    if (syntax?.some((part) => part.includes("\0"))) {
      throw new CheckMistake("cannot fill a place inside [ ] or after a backslash", ["template"]);
    }
  }
  return placeholdersIn(check).length > 0;
}

function withThreshold(check: Check, value: unknown): Check {
  if (check.type !== "script") throw new CheckMistake("applies only to a script", ["threshold"]);
  const threshold = tryParse(asText(value));
  if (typeof threshold === "number" && threshold >= 0 && threshold <= 1)
    return { ...check, threshold };
  throw new CheckMistake("must be a number from 0 to 1", ["threshold"]);
}

/** Whether this was meant as a check, even if it is misspelt. */
export function resemblesCheck(entry: unknown): boolean {
  if (isObject(entry))
    return Object.keys(entry).some((key) => key === "custom" || nearest(key, BUILT_IN));
  if (typeof entry !== "string") return false;
  if (OPENS_JSON.test(entry)) return BUILT_IN.some((test) => entry.includes(test));
  const [word = "", value] = entry.split(":", 2);
  return nearest(word, value === undefined ? BARE_KEYS : BUILT_IN) !== undefined;
}

/** `json`, or `contains: refund` as a table's cell holds it. */
function readWord(text: string): Check {
  if (OPENS_JSON.test(text)) throw new CheckMistake('must be valid JSON, such as ["json"]');
  const colon = text.indexOf(":");
  if (colon > 0) {
    const key = text.slice(0, colon);
    return readCheck({ [key]: inlineValue(spelled(key, TESTS), text.slice(colon + 1).trim()) });
  }
  const test = spelled(text, TESTS);
  if (!test) throw new CheckMistake(`is not a known check. ${suggestion(text, TESTS)}`);
  if (BARE_KEYS.includes(test)) return TEST_READERS[test](true, false);
  throw new CheckMistake(`needs a value, as in ${test}: VALUE`);
}

function testKeyOf(entry: JsonObject): string {
  const keys = Object.keys(entry).filter((key) => !OPTIONS.includes(key));
  const unknown = keys.find((key) => !spelled(key, TESTS));
  if (unknown !== undefined) {
    const advice = suggestion(unknown, [...TESTS, ...OPTIONS]);
    throw new CheckMistake(`is not a known check. ${advice}`, [excerpt(unknown, 60)]);
  }
  const [key, second] = keys;
  if (key === undefined) throw new CheckMistake(`does not say what to check. ${LISTED}`);
  if (second === undefined) return key;
  throw new CheckMistake(`is a second check beside ${key}. Give it an entry of its own`, [second]);
}

function flag(entry: JsonObject, key: string): boolean {
  const value = entry[key] ?? false;
  if (typeof value === "boolean") return value;
  throw new CheckMistake("must be true or false", [key]);
}

/** `not_contains` and `not-contains` are `notContains`. */
function spelled<Key extends string>(word: string, keys: Key[]): Key | undefined {
  const plain = plainName(word);
  return keys.find((key) => key.toLowerCase() === plain);
}

function nearest(word: string, keys: string[]): string | undefined {
  const plain = plainName(word);
  const slips = plain.length > 6 ? 2 : 1;
  return spelled(word, keys) ?? keys.find((key) => distance(plain, key.toLowerCase()) <= slips);
}

function suggestion(word: string, keys: string[]): string {
  const near = nearest(word, keys);
  return near ? `Did you mean ${near}?` : LISTED;
}

const QUOTED = String.raw`'(?:[^']|'')*'|"(?:[^"\\]|\\.)*"`;
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED})$`, "s");
const ITEM = new RegExp(String.raw`${QUOTED}|[^,\s][^,]*`, "gs");

/** The value of a check that is written on one line, as in `contains: refund`. */
function inlineValue(test: TestKey | undefined, text: string): unknown {
  if (WHOLLY_QUOTED.test(text)) return unquoted(text);
  switch (test) {
    case "contains":
    case "containsAny":
    case "notContains":
    case "startsWith":
      // One word in brackets, such as [1] or [REDACTED], is more likely the text itself.
      return /^\[\s*["']|,/.test(text) ? (listIn(text) ?? text) : text;
    case "noPersonalData":
      return listIn(text) ?? itemsOf(text);
    case "length":
      return mapIn(text) ?? text;
    case "equals":
    case "notEquals": {
      const value = tryParse(text);
      return isObject(value) || Array.isArray(value) ? value : text;
    }
    default:
      return text;
  }
}

/** Double quotes around an escape that JSON lacks, such as `\d`, leave it as it is. */
function unquoted(text: string): string {
  if (!WHOLLY_QUOTED.test(text)) return text;
  const inner = text.slice(1, -1);
  if (text.startsWith("'")) return inner.replaceAll("''", "'");
  const parsed = tryParse(text);
  return typeof parsed === "string" ? parsed : inner;
}

function itemsOf(text: string): string[] {
  return (text.match(ITEM) ?? []).map((item) => unquoted(item.trim()));
}

function listIn(text: string): string[] | undefined {
  return text.startsWith("[") && text.endsWith("]") ? itemsOf(text.slice(1, -1)) : undefined;
}

function mapIn(text: string): Record<string, string> | undefined {
  if (!text.startsWith("{") || !text.endsWith("}")) return undefined;
  const members = text
    .slice(1, -1)
    .split(",")
    .map((member) => member.split(":").map((part) => unquoted(part.trim())));
  if (members.some(({ length }) => length !== 2)) return undefined;
  return Object.fromEntries(members.map(([key = "", value = ""]) => [key, value]));
}

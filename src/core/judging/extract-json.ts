import { parse } from "lossless-json";
import { isObject, type JsonObject, tryParse } from "../json";

interface Parsed {
  value: JsonObject;
  /** The text was not strict JSON. */
  mended: boolean;
}

export type Extracted = Parsed | { problem: string };

const THINKING_END = /<\/(?:think|thinking|reasoning)>|\[\/THINK\]/gi;
const THINKING_START = /^\s*(?:<(?:think|thinking|reasoning)>|\[THINK\])/i;
const OBJECT_START = /\{\s*"/;
const KEY_END = /"\s*:/g;
const STRING = /"(?:[^"\\]|\\[\s\S])*"/.source;
/** A quote that nothing closes takes the rest, or every later quote would be read to the end too. */
const UNCLOSED = /"[\s\S]*/.source;

/** What may stand around a verdict without being prose. */
const WRAPPING = /```(?:json)?|<\|[a-z_]+\|>|\p{Cf}/giu;

/**
 * Finds the verdict in a reply. Among prose it must be the only object, and must not be a
 * quotation from `material`, the text under judgment: a judge that describes an answer which
 * holds a verdict of its own has not given that verdict.
 */
export function extractJson(reply: string, material: string): Extracted {
  const whole = parseObject(reply);
  if (whole) return whole;

  const thinkingEnds = [...reply.matchAll(THINKING_END)].map((end) => end.index + end[0].length);
  if (thinkingEnds.length === 0 && THINKING_START.test(reply)) {
    return { problem: "the reply holds only unfinished thinking" };
  }
  // A later tag may be text inside the verdict, so the first is tried before the last.
  const afterFirst = soleObject(reply.slice(thinkingEnds[0] ?? 0), material);
  if ("value" in afterFirst || thinkingEnds.length < 2) return afterFirst;
  return soleObject(reply.slice(thinkingEnds.at(-1)), material);
}

function soleObject(text: string, material: string): Extracted {
  const start = text.search(OBJECT_START);
  if (start < 0) return { problem: "the reply is not a JSON object" };
  const end = endOfObject(text, start);
  if (end === undefined) return { problem: "the reply's JSON object is not closed" };

  const json = text.slice(start, end);
  const before = text.slice(0, start).replace(WRAPPING, "");
  const after = text.slice(end).replace(WRAPPING, "");
  if (OBJECT_START.test(after)) return { problem: "the reply holds more than one JSON object" };
  const amongProse = (before + after).trim() !== "";
  if (amongProse && (!standsApart(before, after) || squeeze(material).includes(squeeze(json)))) {
    return { problem: "the reply's JSON may be a quotation, as prose surrounds it" };
  }
  return (
    parseObject(json) ??
    parseObject(fixSyntax(json), true) ?? {
      problem: "the reply is not valid JSON (escape each backslash and quote inside text)",
    }
  );
}

/** It opens a line or follows a colon, ends its line, and no figure after it competes with it. */
function standsApart(before: string, after: string): boolean {
  const lead = before.slice(before.lastIndexOf("\n") + 1).trim();
  const [restOfLine = ""] = after.split("\n", 1);
  return (lead === "" || lead.endsWith(":")) && restOfLine.trim() === "" && !/[\d"]/.test(after);
}

function squeeze(text: string): string {
  return text.replace(/\s+/g, "");
}

function parseObject(json: string, mended = false): Extracted | undefined {
  const value = tryParse(json);
  if (!isObject(value)) return undefined;
  // Every key in the text ends like this, so an equal count leaves none that was overwritten.
  if (json.match(KEY_END)?.length === countKeys(value)) return { value, mended };
  let repeated: string | undefined;
  parse(json, null, { parseNumber: Number, onDuplicateKey: ({ key }) => void (repeated = key) });
  if (repeated === undefined) return { value, mended };
  return { problem: `the reply gives two values for "${repeated}"` };
}

function countKeys(value: unknown): number {
  if (typeof value !== "object" || value === null) return 0;
  const members = Object.values(value);
  let count = Array.isArray(value) ? 0 : members.length;
  for (const member of members) count += countKeys(member);
  return count;
}

const STRING_OR_TRAILING_COMMA = new RegExp(`${STRING}|${UNCLOSED}|,(?=\\s*[}\\]])`, "g");

/** Fixes only what cannot change the meaning. A cut-off reply is never completed. */
function fixSyntax(json: string): string {
  return json.replace(STRING_OR_TRAILING_COMMA, (token) =>
    token === "," ? "" : token.replace(/[\n\r\t]/g, (space) => JSON.stringify(space).slice(1, -1)),
  );
}

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  let tokens = new RegExp(`${STRING}|["{}]`, "g");
  tokens.lastIndex = start;
  for (let token = tokens.exec(text); token; token = tokens.exec(text)) {
    if (token[0] === "{") depth++;
    if (token[0] === "}" && --depth === 0) return token.index + 1;
    // After a quote that nothing closes, no string can follow.
    if (token[0] === '"') tokens = Object.assign(/[{}]/g, { lastIndex: tokens.lastIndex });
  }
  return undefined;
}

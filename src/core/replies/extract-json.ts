import { isObject, type JsonObject, tryParse } from "../json";

export type Extracted = { value: JsonObject; mended: boolean } | { problem: string };

const THINKING_END = /<\/(?:think|thinking|reasoning)>/gi;
const THINKING_START = /^\s*<(?:think|thinking|reasoning)>/i;
const CODE_FENCE = /^```[a-z]*\s*([\s\S]*?)\s*```$/i;
const INVISIBLE_EDGES = /^[\s\p{Cf}]+|(?<![\s\p{Cf}])[\s\p{Cf}]+$/gu;

/**
 * Finds the verdict in a reply. It must stand apart from any prose, and be the only such object:
 * JSON inside a sentence may well be quoted from the answer under judgment.
 */
export function extractJson(reply: string): Extracted {
  const whole = parseAlone(reply);
  if (whole) return whole;

  const thinkingEnds = [...reply.matchAll(THINKING_END)].map((end) => end.index + end[0].length);
  if (thinkingEnds.length === 0 && THINKING_START.test(reply)) {
    return { problem: "the reply holds only unfinished thinking" };
  }
  // A later tag may be text inside the verdict, so the first is tried before the last.
  const afterThinking = parseAlone(reply.slice(thinkingEnds[0] ?? 0));
  if (afterThinking) return afterThinking;

  const objects = objectsApartFromProse(reply.slice(thinkingEnds.at(-1) ?? 0));
  const [first] = objects;
  if (!first) return { problem: "the reply is not a JSON object" };
  const distinct = new Set(objects.map(({ value }) => JSON.stringify(value)));
  return distinct.size === 1
    ? first
    : { problem: "the reply holds several different JSON objects" };
}

type Parsed = Exclude<Extracted, { problem: string }>;

function parseAlone(text: string): Parsed | undefined {
  const strict = tryParse(text);
  if (isObject(strict)) return { value: strict, mended: false };
  const trimmed = text.replace(INVISIBLE_EDGES, "");
  const bare = CODE_FENCE.exec(trimmed)?.[1] ?? trimmed;
  const unfenced = tryParse(bare);
  if (isObject(unfenced)) return { value: unfenced, mended: false };
  const mended = tryParse(mendSyntax(bare));
  return isObject(mended) ? { value: mended, mended: true } : undefined;
}

const STRING = /"(?:[^"\\]|\\[\s\S])*"/.source;
const STRING_OR_TRAILING_COMMA = new RegExp(`${STRING}|,(?=\\s*[}\\]])`, "g");

/** Mends only what cannot change the meaning. A cut-off reply is never completed. */
function mendSyntax(text: string): string {
  return text.replace(STRING_OR_TRAILING_COMMA, (token) =>
    token === "," ? "" : token.replace(/[\n\r\t]/g, (space) => JSON.stringify(space).slice(1, -1)),
  );
}

/** Objects that open a line, or follow a colon or a code fence, and end their line. */
function objectsApartFromProse(text: string): Parsed[] {
  const objects: Parsed[] = [];
  const opening = /(?:^|:|```(?:json)?)[ \t]*\{/gm;
  while (opening.test(text)) {
    const start = opening.lastIndex - 1;
    const end = endOfObject(text, start);
    if (end === undefined) break;
    const endsLine = /^[ \t]*(?:```|\r|\n|$)/.test(text.slice(end, end + 80));
    const parsed = endsLine ? parseAlone(text.slice(start, end)) : undefined;
    if (parsed) objects.push(parsed);
    opening.lastIndex = end;
  }
  return objects;
}

function endOfObject(text: string, start: number): number | undefined {
  let depth = 0;
  for (const token of text.slice(start).matchAll(new RegExp(`${STRING}|[{}]`, "g"))) {
    if (token[0] === "{") depth++;
    if (token[0] === "}" && --depth === 0) return start + token.index + 1;
  }
  return undefined;
}

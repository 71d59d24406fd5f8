import { tryParse } from "../json";

/** Each false start reads to the end of the answer, so their number needs a bound. */
const MOST_FALSE_STARTS = 100;

/** Why a whole answer is not JSON. The parser's own message would quote it. */
export function jsonFault(answer: string): string | undefined {
  if (tryParse(answer) !== undefined) return undefined;
  if (answer.trim() === "") return "The answer is empty.";
  if (answer.trimStart().startsWith("```")) return "The answer is in a code fence.";
  return /^\s*[[{]/.test(answer) || jsonObjectsIn(answer).length === 0
    ? "The answer is not valid JSON."
    : "The answer has text around its JSON.";
}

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

import { asText, isObject } from "../json";
import { excerpt } from "../text";
import { masked } from "./check-name";
import type { Observation } from "./plain-tests";

const USUAL_THRESHOLD = 0.5;
const LONGEST_REASON = 1000;
const FORMS = "true, false, a number from 0 to 1, or { pass, score, reason }";

/** What a script's function said of an answer. A `fault` reads on from the check's name. */
export function readScriptResult(
  result: unknown,
  threshold: number | undefined,
): Observation | { fault: string } {
  const bare = typeof result === "number" ? { score: result } : { pass: result };
  const given: Record<string, unknown> = isObject(result) ? result : bare;
  // Python has no other way than None to leave a value out.
  const [pass, score, reason] = [given.pass, given.score, given.reason].map(
    (one) => one ?? undefined,
  );
  const isScore = typeof score === "number" && score >= 0 && score <= 1;
  const isValid =
    pass === undefined ? isScore : typeof pass === "boolean" && (isScore || score === undefined);
  if (!isValid) {
    const shown = result === undefined ? "nothing" : excerpt(masked(JSON.stringify(result)), 100);
    return { fault: `returned ${shown}. It must return ${FORMS}` };
  }

  const least = threshold ?? (pass === undefined ? USUAL_THRESHOLD : 0);
  const isLow = isScore && score < least;
  const holds = pass !== false && !isLow;
  const ofScript = reason === undefined ? "" : excerpt(masked(asText(reason)), LONGEST_REASON);
  const usual = isLow ? `The score ${score} is below ${least}.` : `The script said ${holds}.`;
  return { holds, seen: ofScript || usual, ...(isScore && { score }) };
}

import { readCheck, resemblesCheck } from "../../../checks/read-check";
import { CheckMistake } from "../../../checks/read-test";
import type { Check } from "../../../checks/check";
import { asText, isObject } from "../../../json";
import type { RowContent, Statement } from "../../row";
import type { Found } from "../shape";
import { structured } from "./literal";
import { isBlank, isList, listOf, member } from "./values";

/** `unrelated` is a value that was not meant for JudgeLens; `problem` is one that is mistaken. */
type Refusal = { unrelated: string } | { problem: string };

type Reading<Item> = { items: Item[] } | Refusal;

const BULLET = /^\s*[-*•]\s+/;

/** Datasets also use these two names for other things, and must stay usable when they do. */
export function setExpectation(
  content: RowContent,
  field: "rubric" | "checks",
  found: Found,
): Refusal | undefined {
  const reading = field === "rubric" ? readRubric(found) : readChecks(found);
  if (!("items" in reading)) return reading;
  if (reading.items.length > 0) Object.assign(content, { [field]: reading.items });
  return undefined;
}

function readChecks({ path, value }: Found): Reading<Check> {
  const entries = checkEntries(value);
  if (!entries.every(isBlank) && !entries.some(resemblesCheck)) {
    return { unrelated: advice(path, "checks", '["json", {"contains": "refund"}]') };
  }
  const items: Check[] = [];
  for (const [index, entry] of entries.entries()) {
    try {
      if (!isBlank(entry)) items.push(withoutCode(readCheck(entry)));
    } catch (error) {
      if (!(error instanceof CheckMistake)) throw error;
      const place = [`Check ${index + 1} of "${path}"`, error.path.join(".")].filter(Boolean);
      const sentence = `${place.join(": ")} ${error.message}`.replace(/[^?]$/, "$&.");
      const escape = /checks$/i.test(path) ? " If that field means something else, rename it." : "";
      return { problem: sentence + escape };
    }
  }
  return { items };
}

/** A row is data, which may have come from anywhere. */
function withoutCode(check: Check): Check {
  if (check.type !== "script") return check;
  throw new CheckMistake("is a script, which a row cannot run. Move it to the suite's checks");
}

/** A text has a check on each line, unless its later lines carry on the first one's value. */
export function checkEntries(value: unknown): unknown[] {
  const lines = linesOf(value).map((line) => line.replace(BULLET, ""));
  const [, ...later] = lines;
  const isListed = lines.length === 1 || later.some(resemblesCheck);
  return isListed && structured(value) === value ? lines : listOf(structured(value));
}

/** A text whose every line has a bullet is a list. Any other may be one statement, wrapped. */
export function statementEntries(value: unknown): unknown[] {
  const lines = linesOf(value);
  const isListed = lines.length > 0 && lines.every((line) => BULLET.test(line));
  return isListed ? lines.map((line) => line.replace(BULLET, "")) : listOf(structured(value));
}

function linesOf(value: unknown): string[] {
  return typeof value === "string" ? value.split("\n").filter((line) => !isBlank(line)) : [];
}

function readRubric({ path, value }: Found): Reading<Statement> {
  const statements = statementEntries(value)
    .filter((entry) => !isBlank(entry))
    .map(readStatement);
  const items = statements.filter((statement) => statement !== undefined);
  if (isGradeOrScale(value) || (items.length === 0 && statements.length > 0)) {
    return { unrelated: advice(path, "statements", '["Names the price.", "Is polite."]') };
  }
  if (items.length === statements.length) return { items };
  const place = `Statement ${statements.indexOf(undefined) + 1} of "${path}"`;
  return { problem: `${place} must be a text, or an object with "text" and perhaps an "id".` };
}

/** Neither one word nor a guide to the scores of a scale can be answered with yes or no. */
function isGradeOrScale(value: unknown): boolean {
  if (typeof value !== "string" || structured(value) !== value) return false;
  const levels = value.match(/(?:^|\bscore )\d{1,2} ?[:=](?!\d)/gim) ?? [];
  return levels.length > 1 || /^[\w./%-]+$/.test(value.trim());
}

function readStatement(entry: unknown): Statement | undefined {
  const text = isObject(entry) ? member(entry, "text") : entry;
  if (typeof text !== "string" || isBlank(text)) return undefined;
  const id = member(entry, "id");
  if (isObject(id) || isList(id)) return undefined;
  const allowNotApplicable = member(entry, "allowNotApplicable");
  return {
    ...(!isBlank(id) && { id: asText(id).trim() }),
    text: text.trim(),
    ...(typeof allowNotApplicable === "boolean" && { allowNotApplicable }),
  };
}

function advice(path: string, what: string, example: string): string {
  return (
    `"${path}" does not hold ${what}, and is not used. ` +
    `Write them as ${example}, or rename the field if it means something else.`
  );
}

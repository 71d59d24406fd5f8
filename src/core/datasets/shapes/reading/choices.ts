import { asText, isObject } from "../../../json";
import type { RowContent } from "../../row";
import type { RowView } from "../shape";
import { structured } from "./literal";
import { isBlank, isList, member } from "./values";

export type Choice = [label: string, text: string];

const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

interface Choices {
  choices: Choice[];
  /** The names that hold them. */
  paths: string[];
}

export function findChoices(row: RowView): Choices | undefined {
  const listed = row.free("choices", "options");
  const columns = listed || !row.find("C") ? [] : row.matching(/^[a-j]$/);
  const lettered = columns.filter(({ path }) => LETTERS.includes(path) && !row.taken.has(path));
  if (!listed && lettered.length < 3) return undefined;
  const choices = readChoices(
    listed
      ? structured(listed.value)
      : Object.fromEntries(lettered.map((one) => [one.path, one.value])),
  );
  return choices && { choices, paths: (listed ? [listed] : lettered).map(({ path }) => path) };
}

/** Puts a question's lettered choices after it, and gives the names that it used. */
export function addChoices(content: RowContent, { choices, paths }: Choices): string[] {
  const { input } = content;
  const question = isList(input) ? input.findLast(({ role }) => role === "user") : undefined;
  const text = isList(input) ? question?.content : input;
  if (text === undefined || isBlank(text)) return [];
  if (choices.every((choice) => holds(text, choice))) return [];

  const lines = choices.map((choice) =>
    choices.every((one) => holds(one[1], [one[0], ""], true)) ? choice[1] : choice.join(". "),
  );
  const whole = `${text.trimEnd()}\n\n${lines.join("\n")}`;
  content.input = isList(input)
    ? input.map((one) => (one === question ? { ...one, content: whole } : one))
    : whole;
  return paths;
}

/** A list of texts or of `{ label, text }`, a map by letter, or a list of each as ARC has them. */
function readChoices(value: unknown): Choice[] | undefined {
  const [labels, texts] = [member(value, "label"), member(value, "text")];
  let pairs: [unknown, unknown][] = [];
  if (isList(value)) {
    pairs = value.map((item, at) =>
      isObject(item) ? [item.label ?? LETTERS[at], item.text] : [LETTERS[at], item],
    );
  } else if (isList(labels) && isList(texts)) {
    pairs = labels.map((label, at) => [label, texts[at]]);
  } else if (isObject(value)) {
    pairs = Object.entries(value).filter(([, text]) => !isBlank(text));
  }
  const isChoice = ([label, text]: [unknown, unknown]): boolean =>
    /^[a-z\d]$/i.test(asText(label)) && !isBlank(text) && !isObject(text) && !isList(text);
  if (pairs.length < 2 || !pairs.every(isChoice)) return undefined;
  return pairs.map(([label, text]) => [asText(label), asText(text)]);
}

/** Whether a text has the choice behind its label, as in `B. pear` or `(B) pear`. */
function holds(text: string, [label, choice]: Choice, atStart = false): boolean {
  const mark = String.raw`\(?${label}[.):] *`;
  const bare = choice.replace(new RegExp(`^${mark}`), "");
  const marks = text.matchAll(new RegExp(atStart ? `^${mark}` : String.raw`(?<!\w)${mark}`, "gi"));
  return [...marks].some(({ 0: found, index }) => text.startsWith(bare, index + found.length));
}

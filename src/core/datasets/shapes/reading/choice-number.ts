// A reference such as `"answer": 1` beside lettered choices.

import type { JsonObject } from "../../../json";
import type { FieldMap } from "../../mapping";
import type { RowContent } from "../../row";
import type { Choice } from "./choices";
import { follow } from "./values";

type Counting = "from 0" | "from 1" | "as written";

const COUNTING = /^(.+) (from [01]|as written)$/;
const WHOLE = /^\s*-?\d+(\.0+)?\s*$/;
const MMLU_CHOICES = 4;
const MMLU =
  "These rows are laid out as MMLU's, so the answer 0 is read as the choice A. " +
  "If yours count from 1, write fields: { reference: answer from 1 } in the suite.";

/** Takes `from 0` and its kin off the suite's path to the reference. */
export function splitCounting(
  fields: JsonObject,
  map: FieldMap,
): { map: FieldMap; counting?: Counting } {
  const [whole, reference, counting] = COUNTING.exec(map.reference ?? "") ?? [];
  if (whole === undefined || follow(fields, whole)) return { map };
  return { map: { ...map, reference }, counting: counting as Counting };
}

interface Source {
  fields: JsonObject;
  /** Of the reference. */
  path: string;
  counting: Counting | undefined;
}

/** The label of the choice that a numeric reference means, or why that would be a guess. */
export function readChoiceNumber(
  { reference, output }: RowContent,
  choices: Choice[],
  { fields, path, counting: given }: Source,
): { label?: string; notice?: string; doubt?: string } {
  if (given === "as written" || typeof reference !== "string" || !WHOLE.test(reference)) return {};
  const number = Number(reference);
  const isLabel = choices.some(([label]) => label === String(number));
  // A stored answer that is a number too is counted as the reference is.
  if (!given && (isLabel || WHOLE.test(output ?? ""))) return {};

  const stated = choices.find(([, text]) => Number(/-?\d+(\.\d+)?/.exec(text)?.[0]) === number);
  const readings = {
    "from 0": choices[number],
    "from 1": choices[number - 1],
    "as written": stated,
  };
  const isMmlu =
    path === "answer" &&
    typeof fields.subject === "string" &&
    Array.isArray(fields.choices) &&
    choices.length === MMLU_CHOICES;
  const counting = given ?? (isMmlu ? "from 0" : undefined);
  const chosen = counting && readings[counting];
  if (chosen) return { label: chosen[0], notice: given ? undefined : MMLU };

  const possible = Object.entries(readings).filter(([, choice]) => choice);
  const [only, ...others] = new Set(possible.map(([, choice]) => choice));
  if (!counting && only && others.length === 0) return only === stated ? {} : { label: only[0] };
  const meanings = possible.map(([how, choice]) => `${choice?.[0]} (${path} ${how})`);
  const doubt =
    counting || !only
      ? `is none of its ${choices.length} choices${counting ? `, counted ${counting}` : ""}. Correct it, or say how it counts`
      : `could mean the choice ${meanings.join(" or ")}. Write the choice's letter, or say which`;
  return {
    doubt:
      `has the reference ${number}, which ${doubt} in the suite: ` +
      `fields: { reference: ${path} from 0 }, or "from 1", or "as written" to keep the number.`,
  };
}

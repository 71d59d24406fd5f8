// What a plan must know of a classifier's dataset before any call.

import type { Classify } from "../../core/classify/keys";
import { matchedName } from "../../core/datasets/shapes/reading/names";
import type { Survey } from "../../core/datasets/survey";
import { UserError } from "../../core/errors";
import { NO_JUDGE } from "../../core/models/model";
import type { Template } from "../../core/prompts/template";
import { formatCount, formatList } from "../../core/runs/wording";
import type { Suite } from "../../core/suite/schema";

/** A run's header holds them all. */
const MOST_CLASSES = 10_000;

const UNUSED_KEYS = [
  "judge",
  "criteria",
  "rubric",
  "instructions",
  "judgePrompt",
  "guidelines",
  "examples",
  "metrics",
  "passMark",
] as const;

/** The classes of the whole dataset, so that they are the same for any subset or shard. */
export function knownClasses(
  { classes, classProblem }: Survey,
  { column }: Classify,
  dataset: string,
): string[] {
  const names = classes.list();
  if (names.length > MOST_CLASSES) {
    throw new UserError(
      `${dataset} has ${formatCount(names.length)} different values in "${column}", ` +
        `and classify takes at most ${formatCount(MOST_CLASSES)} classes. Check classify.column.`,
    );
  }
  if (names.length > 0) return names;
  throw new UserError(
    classProblem
      ? `${dataset}:${classProblem.line}: This row ${classProblem.problem}`
      : `${dataset} has no class in "${column}" in any row. Fill it in, or check classify.column.`,
  );
}

/** The target is never given the right class, so a prompt that asks for it cannot be filled. */
export function requireBlind(template: Template | undefined, { column }: Classify): void {
  const hidden = [matchedName(column), "reference"];
  const use = template?.variables.find(({ name }) => hidden.includes(matchedName(name)));
  if (!use) return;
  throw new UserError(
    `Line ${use.line} of the prompt uses "${use.name}", which holds the right class. ` +
      "Remove it, or the target would be told the answer.",
  );
}

export function classNotices({ classes }: Survey, suite: Suite): string[] {
  const unused = UNUSED_KEYS.filter((key) => suite[key] !== undefined && suite[key] !== NO_JUDGE);
  const merged = classes.firstMerged();
  return [
    unused.length > 0 &&
      `With classify, a row is scored by its class, so ${formatList(unused)} ${unused.length > 1 ? "are" : "is"} not used.`,
    merged && `Spellings such as "${merged[0]}" and "${merged[1]}" are counted as one class.`,
  ].filter((notice) => typeof notice === "string");
}

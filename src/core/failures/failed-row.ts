// What a failed row is grouped by: something that code can see, or else its reason.

import { rowFailures } from "../checks/check-verdict";
import { classKey, type ClassNames, isRight } from "../classify/classes";
import { digest } from "../hash";
import type { RowRecord } from "../runs/run";
import { excerpt, wordsOf } from "../text";
import { reasonOf } from "../view-models/row";
import { type FailureMode, LONGEST_NAME, oneLine, OTHER } from "./modes";

const LONGEST_REASON = 600;
const LONGEST_CLASS = 24;

/** All that the writer is shown of a row. */
export interface Reason {
  /** Equal for reasons and notes that differ only in case, spaces and punctuation. */
  key: string;
  text: string;
  note?: string;
}

export type Cause =
  { mode: FailureMode; reason?: undefined } | { mode?: undefined; reason: Reason };

export type FailedRow = Cause & { id: string };

const BELOW_THE_MARK: FailureMode = {
  id: "metrics",
  name: "scores below the pass mark",
  definition: "The answer's metrics do not reach the pass mark.",
};

/** A row has one mode. A failed check comes first, as it fails the row whatever else is said. */
export function causeOf(record: RowRecord, classes: ClassNames, note?: string): Cause {
  const { outcome, checks = [] } = record;
  const [check] = rowFailures(checks);
  if (check) return { mode: checkMode(check.name) };
  const verdict = outcome.status === "scored" ? outcome.verdict : undefined;
  const { prediction } = verdict ?? {};
  if (prediction && !isRight(prediction)) {
    const expected = classes.find(prediction.expected) ?? prediction.expected;
    return { mode: classMode(expected, classes.find(prediction.actual)) };
  }
  if (verdict?.judges.length === 0 && record.metrics) return { mode: BELOW_THE_MARK };

  const said = [reasonOf(record), note ?? ""].map((part) => excerpt(part, LONGEST_REASON));
  const [text = "", noted] = said;
  const words = said.map((part) => wordsOf(part).join(" "));
  if (words.join("") === "") return { mode: OTHER };
  return { reason: { key: digest(words.join("\n")), text, ...(noted && { note: noted }) } };
}

function checkMode(name: string): FailureMode {
  return {
    id: `check:${name}`,
    name: excerpt(`failed check: ${name}`, LONGEST_NAME),
    definition: `The answer fails the check ${oneLine(name)}.`,
  };
}

function classMode(expected: string, actual: string | null): FailureMode {
  if (actual === null) {
    const definition = "The answer is none of the dataset's classes.";
    return { id: "class:unknown", name: "gives no known class", definition };
  }
  return {
    id: `class:${JSON.stringify([expected, actual].map(classKey))}`,
    name: `takes ${excerpt(expected, LONGEST_CLASS)} for ${excerpt(actual, LONGEST_CLASS)}`,
    definition: `The right class is "${expected}", and the answer is "${actual}".`,
  };
}

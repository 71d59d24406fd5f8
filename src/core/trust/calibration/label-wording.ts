// How one label is offered and named.

import { UserError } from "../../errors";
import type { Mode } from "../../judging/mode";
import { denormalise, type Scale } from "../../scale";
import type { LabelValue } from "./label-lines";
import type { RowLabel, VerdictClass } from "./report";

const TITLES: Record<VerdictClass, string> = {
  pass: "Pass",
  fail: "Fail",
  a: "A wins",
  b: "B wins",
  tie: "Tie",
};

export function labelChoices({ verdictKind }: Pick<Mode, "verdictKind">): VerdictClass[] {
  return verdictKind === "winner" ? ["a", "b", "tie"] : ["pass", "fail"];
}

/** A label as someone typed it. Whether it suits the row is for `Calibration.label` to say. */
export function parseLabel(typed: string): LabelValue {
  const word = typed.trim().toLowerCase();
  if (/^-?\d+(\.\d+)?$/.test(word)) return Number(word);
  if (Object.hasOwn(TITLES, word)) return word as VerdictClass;
  throw new UserError(
    `"${typed}" is not a label. Use pass, fail or a score, or for two answers a, b or tie.`,
  );
}

export function titleOfLabel(value: LabelValue): string {
  return typeof value === "number" ? String(value) : TITLES[value];
}

export function describeLabel(
  label: Pick<RowLabel, "stale" | "taught"> & { agrees: boolean | null },
): string {
  if (label.stale) return "It was given for an earlier output, and is not counted.";
  if (label.taught === "withheld") return "It taught the judge, and is not counted.";
  if (label.agrees === null) return "The judge has no verdict to compare it with.";
  if (label.taught)
    return `It taught the judge. Taught without it, the judge ${label.agrees ? "agreed" : "disagreed"}.`;
  return label.agrees ? "The judge agrees." : "The judge disagrees.";
}

/**
 * The whole grades of a scale on which each has a digit of its own, with 0 standing for 10. Empty
 * for any other scale, and for 0 to 1, whose grades are fractions.
 */
export function gradesOn({ min, max }: Scale): { grade: number; key: string }[] {
  const steps = max - min;
  const hasKeys = min >= 0 && max <= 10 && steps >= 2 && steps <= 9;
  if (!hasKeys || !Number.isInteger(min) || !Number.isInteger(max)) return [];
  return Array.from({ length: steps + 1 }, (_, step) => ({
    grade: min + step,
    key: String((min + step) % 10),
  }));
}

/** `passMark` is normalised. The mark that is named is rounded up, so that it does pass. */
export function describeGrades(scale: Scale, passMark: number): string {
  const grades = gradesOn(scale);
  const parts = grades.length > 0 ? 1 : 100;
  const mark = Math.ceil(denormalise(passMark, scale) * parts - 1e-6) / parts;
  const passing = mark < scale.max ? `${mark} or more passes` : `only ${mark} passes`;
  if (grades.length === 0) return `Or grade it from ${scale.min} to ${scale.max}; ${passing}`;
  return `Or grade it with a digit${scale.max === 10 ? " (0 is 10)" : ""}; ${passing}`;
}

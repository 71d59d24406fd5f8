// How one label is offered and named.

import type { Mode } from "../../judging/mode";
import type { LabelValue } from "./label-lines";
import type { VerdictClass } from "./report";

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

export function titleOfLabel(value: LabelValue): string {
  return typeof value === "number" ? String(value) : TITLES[value];
}

export function describeLabel(label: { stale: boolean; agrees: boolean | null }): string {
  if (label.stale) return "It was given for an earlier output, and is not counted.";
  if (label.agrees === null) return "The judge has no verdict to compare it with.";
  return label.agrees ? "The judge agrees." : "The judge disagrees.";
}

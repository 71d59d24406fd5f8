// The words for generated test cases, in the terminal and in the panel.
import type { GeneratedRule, GenerationReport } from "../generate/report";
import { asText, isObject, type JsonObject } from "../json";
import { formatList, plural } from "../runs/wording";

export function generationHeadline({ rows, rules, dropped }: GenerationReport): string {
  const made = [
    plural(rows.length, "row"),
    ...(rules.length > 0 ? [plural(rules.length, "rule")] : []),
  ];
  const left = [
    ...(dropped.duplicates > 0 ? [plural(dropped.duplicates, "near-duplicate")] : []),
    ...(dropped.unfit > 0 ? [plural(dropped.unfit, "unusable row")] : []),
  ];
  return `The writer drafted ${formatList(made)}${left.length > 0 ? `, not counting ${formatList(left)}` : ""}.`;
}

/** "10 rows like the chosen one" */
export function describeWanted(
  rows: number,
  aim: { like?: string; failure?: { name: string } },
): string {
  const count = plural(rows, "row");
  if (aim.failure) return `${count} for the failure "${aim.failure.name}"`;
  return aim.like === undefined ? count : `${count} like the chosen one`;
}

/** How the rule is tested. */
export function describeTest({ check }: GeneratedRule): string {
  if (!check) return "Asked of the judge";
  const { length, contains, notContains } = check;
  if (isObject(length)) return `Free check: at most ${asText(length.max)} ${asText(length.unit)}`;
  if (contains !== undefined) return `Free check: says "${asText(contains)}"`;
  if (notContains !== undefined) return `Free check: never says "${asText(notContains)}"`;
  return "Free check: is JSON";
}

export function describeValues(values: JsonObject): string {
  const entries = Object.entries(values);
  return entries
    .map(([name, value]) => (entries.length > 1 ? `${name}: ${asText(value)}` : asText(value)))
    .join(" · ");
}

import { checkName } from "../../core/checks/check-name";
import { isLimit } from "../../core/checks/limit-tests";
import type { Check } from "../../core/checks/check";
import { placeholdersIn } from "../../core/checks/placeholders";
import { columnsNamedBy, columnsOf, columnValue } from "../../core/checks/row-values";
import type { DatasetEntry } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import type { Endpoint } from "../../core/models/model";
import { priceOf } from "../../core/spending/cost";
import type { CallSettings } from "../../core/suite/settings";
import { isModel, type TargetSpec } from "../../core/targets/variant";
import { quoteAll } from "../../core/text";

const MOST_NAMES_SHOWN = 12;

/** Throws a `UserError` for a column that a check names and no row has. It reads only as far as it must. */
export async function requireColumns(
  checks: Check[] = [],
  entries: AsyncIterable<DatasetEntry> | Iterable<DatasetEntry>,
  dataset: string,
): Promise<void> {
  const unseen = new Map(
    checks.flatMap((check) => columnsNamedBy(check).map((name) => [name, check] as const)),
  );
  if (unseen.size === 0) return;
  const known = new Set<string>();
  for await (const entry of entries) {
    if (entry.kind !== "row") continue;
    const columns = columnsOf(entry);
    for (const name of unseen.keys())
      if (columnValue(columns, name) !== undefined) unseen.delete(name);
    if (unseen.size === 0) return;
    for (const name of Object.keys(entry.fields))
      if (known.size < MOST_NAMES_SHOWN) known.add(name);
  }
  for (const [name, check] of unseen) {
    throw new UserError(
      `The check ${checkName(check)} needs the column "${name}", which no row of ${dataset} has. ` +
        `Its columns include ${quoteAll([...known])}.`,
    );
  }
}

/** Warns of each check that has a column's name in braces, and lacks the flag that would fill it. */
export async function literalNotices(
  checks: Check[] = [],
  entries: AsyncIterable<DatasetEntry>,
): Promise<string[]> {
  const unseen = new Set(checks.filter((one) => !one.template && placeholdersIn(one).length > 0));
  const notices: string[] = [];
  if (unseen.size === 0) return notices;
  for await (const entry of entries) {
    if (entry.kind !== "row") continue;
    const columns = columnsOf(entry);
    for (const check of unseen) {
      const name = placeholdersIn(check).find((one) => columnValue(columns, one) !== undefined);
      if (name === undefined) continue;
      unseen.delete(check);
      notices.push(
        `The check ${checkName(check)} looks for the text {{${name}}} itself. ` +
          `To use each row's "${name}", add template: true to the check.`,
      );
    }
    if (unseen.size === 0) break;
  }
  return notices;
}

/** Throws a `UserError` for a limit that no output of this target could be held to. */
export function requireMeasurable(checks: Check[] = [], target: TargetSpec | undefined): void {
  for (const check of checks.filter(isLimit)) {
    if (!target) {
      throw new UserError(
        `The check ${checkName(check)} measures a target, and these outputs are the dataset's. Name a target, or remove the check.`,
      );
    }
    if (check.type === "cost" && !isModel(target) && !target.reportsUsage) {
      throw new UserError(
        `The check ${checkName(check)} needs the target to report its cost. Have it return { "output": …, "cost": DOLLARS }, and give the target reportsUsage: true.`,
      );
    }
  }
}

/** Throws a `UserError` for a limit on cost, where the target's price is unknown. */
export function requirePriced(checks: Check[] = [], target: Endpoint, calls: CallSettings): void {
  const check = checks.find(({ type }) => type === "cost");
  if (!check || priceOf(target, calls)) return;
  throw new UserError(
    `The check ${checkName(check)} needs the price of ${target.name}, which is not known. ` +
      `Add it to the suite, as prices: { "${target.name}": { input: 1, output: 4 } }, in US dollars for a million tokens.`,
  );
}

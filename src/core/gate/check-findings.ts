// The checks stage. A new failure blocks, unless the suite has that check tested like any measure.

import { checkName, checkNames } from "../checks/check-name";
import { plural } from "../runs/wording";
import { dropPValue } from "../stats/drop-test";
import { type Evidence, removedChecks, type RowPair } from "./evidence";
import { type Findings, measureFindings } from "./findings";
import { assessMeasures } from "./measure";
import type { GateRow } from "./report";
import { GATE_ALPHA, type MeasureRule } from "./rules";
import type { TestFamily } from "./test-family";

const MOST_CHECKS_NAMED = 5;

/** More new failures than this share of the rows are not "now and then". */
const OCCASIONAL = 0.1;

interface Failure extends RowPair {
  names: string[];
}

/** The pass rates to test, if any check is paired. `leads`: the gate has no score to compare. */
export function checkMeasures(evidence: Evidence, pairs: RowPair[], leads: boolean): MeasureRule[] {
  const { rules, baseline, run } = evidence;
  if (!baseline || !rules.pairedChecks) return [];
  const removed = removedChecks(run.header.settings, baseline);
  const failing = new Set(pairs.flatMap(({ row }) => row.failedChecks ?? []));
  for (const name of pairs.flatMap(({ old }) => old?.failedChecks ?? [])) failing.add(name);

  const all = passRate("checks", "Pass rate of the checks", (name) => !removed.includes(name));
  // One check that got better must not hide another that got worse.
  const each = checkNames(run.header.settings)
    .filter((name) => failing.size > 1 && failing.has(name) && isPaired(name, evidence))
    .map((own) => passRate(`checks.${own}`, `Pass rate of ${own}`, (name) => name === own));
  return [{ ...all, leads }, ...each];
}

function passRate(name: string, title: string, counts: (check: string) => boolean): MeasureRule {
  const valueOf: MeasureRule["valueOf"] = (row) => Number(!row.failedChecks?.some(counts));
  return { name, title, scale: null, floor: null, compared: true, valueOf };
}

function isPaired(name: string, evidence: Evidence): boolean {
  const { pairedChecks = [] } = evidence.rules;
  return (pairedChecks === true || pairedChecks.includes(name)) && wasChecked(name, evidence);
}

/** A check that the suite has gained has nothing to be paired with. */
function wasChecked(name: string, { baseline, run }: Evidence): boolean {
  return (
    baseline?.checks.includes(name) === true || !checkNames(run.header.settings).includes(name)
  );
}

/** Only a check that the same row did not fail in the baseline can block. */
export function checkFindings(
  evidence: Evidence,
  pairs: RowPair[],
  measures: MeasureRule[],
  family: TestFamily,
): Findings {
  const fresh = failuresOf(pairs, (name, { old }) => !old?.failedChecks?.includes(name));
  const older = failuresOf(pairs, (name, { old }) => !!old?.failedChecks?.includes(name));
  const notes = older.length > 0 ? [`Failing as in the baseline: ${tally(older)}.`] : [];
  const rows = [...listed(fresh, "new-failure"), ...listed(older, "old-failure")];
  const checked = pairs.filter(({ row }) => row.failedChecks);
  const known = checked.filter(({ old }) => old);
  const paired = new Set(namesIn(fresh).filter((name) => isPaired(name, evidence)));
  const blocking = failuresOf(
    fresh,
    (name, { old }) => !old || !(paired.has(name) || old.failedChecks?.includes(name)),
  );

  const newly = evidence.baseline ? " newly" : "";
  if (blocking.length > 0) {
    const count = plural(blocking.length, "row");
    const reason = `${count}${newly} fail${blocking.length === 1 ? "s" : ""} a check: ${tally(blocking)}.`;
    notes.push(...suggestPairing(blocking, known, evidence));
    return { status: "failed", reasons: [reason], notes, rows };
  }
  if (checked.length === 0) {
    return { status: "failed", reasons: ["No row is left to check."], notes, rows };
  }
  if (fresh.length === 0) {
    const reason = `No check${newly} fails in ${plural(checked.length, "row")}.`;
    return { status: "passed", reasons: [reason], notes, rows };
  }
  const found = measureFindings(
    assessMeasures(measures, known, evidence.rules, family),
    "the baseline",
  );
  const tested = `Newly failing, and tested as gate.pairedChecks asks: ${tally(fresh)}.`;
  return { ...found, notes: [...(found.notes ?? []), tested, ...notes], rows };
}

/** Where a target's few new failures could well be chance. A leak is never put down to that. */
function suggestPairing(blocking: Failure[], known: RowPair[], evidence: Evidence): string[] {
  const { subject, settings } = evidence.run.header;
  const names = namesIn(blocking);
  const leaks = (settings.checks ?? [])
    .filter(({ type }) => type === "noSecrets" || type === "noPersonalData")
    .map(checkName);
  const { valueOf } = passRate("", "", (name) => names.includes(name));
  const moves = known.map(({ row, old = row }) => (valueOf(row) ?? 0) - (valueOf(old) ?? 0));
  const helps =
    subject !== undefined &&
    blocking.every(({ old }) => old) &&
    blocking.length <= Math.max(1, OCCASIONAL * known.length) &&
    names.every((name) => wasChecked(name, evidence) && !leaks.includes(name)) &&
    dropPValue(moves) > GATE_ALPHA;
  if (!helps) return [];
  const own = checkNames(settings);
  const { pairedChecks } = evidence.rules;
  const wanted = [...(Array.isArray(pairedChecks) ? pairedChecks : []), ...names];
  const value = names.every((name) => own.includes(name)) ? JSON.stringify(wanted) : "true";
  return [
    `If the target misses a check now and then even when nothing has changed, set pairedChecks: ${value} ` +
      "in the suite's gate section. The gate then fails only when the misses have become more frequent.",
  ];
}

function failuresOf(pairs: RowPair[], counts: (name: string, pair: RowPair) => boolean): Failure[] {
  return pairs.flatMap((pair) => {
    const names = (pair.row.failedChecks ?? []).filter((name) => counts(name, pair));
    return names.length > 0 ? { ...pair, names } : [];
  });
}

function namesIn(failures: Failure[]): string[] {
  return [...new Set(failures.flatMap(({ names }) => names))];
}

function listed(failures: Failure[], kind: GateRow["kind"]): GateRow[] {
  const verb = kind === "new-failure" ? "Fails" : "Still fails";
  return failures.map(({ row, names }) => ({
    ...row,
    kind,
    message: `${verb} ${names.join("; ")}`,
  }));
}

function tally(failures: Failure[]): string {
  const counts = new Map<string, number>();
  for (const name of failures.flatMap(({ names }) => names)) {
    counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const named = [...counts]
    .sort(([, first], [, second]) => second - first)
    .slice(0, MOST_CHECKS_NAMED)
    .map(([name, rows]) => `${name} (${plural(rows, "row")})`);
  const others = counts.size - named.length;
  return named.join(", ") + (others > 0 ? ` and ${others} more` : "");
}

import { plural } from "../runs/wording";
import type { RowPair } from "./evidence";
import type { Findings } from "./findings";
import type { GateRow } from "./report";

const MOST_CHECKS_NAMED = 5;

interface Failure extends RowPair {
  names: string[];
}

/** Only a check that the same row did not fail in the baseline blocks. */
export function checkFindings(pairs: RowPair[], hasBaseline: boolean): Findings {
  const failuresThat = (wereKnown: boolean): Failure[] =>
    pairs.flatMap(({ row, old }) => {
      const known = old?.failedChecks ?? [];
      const names = (row.failedChecks ?? []).filter((name) => known.includes(name) === wereKnown);
      return names.length > 0 ? { row, old, names } : [];
    });
  const [fresh, older] = [failuresThat(false), failuresThat(true)];
  const notes = older.length > 0 ? [`Failing as in the baseline: ${tally(older)}.`] : [];
  const rows = [...listed(fresh, "new-failure"), ...listed(older, "old-failure")];

  const newly = hasBaseline ? " newly" : "";
  if (fresh.length > 0) {
    const count = plural(fresh.length, "row");
    const reason = `${count}${newly} fail${fresh.length === 1 ? "s" : ""} a check: ${tally(fresh)}.`;
    return { status: "failed", reasons: [reason], notes, rows };
  }
  const checked = pairs.filter(({ row }) => row.failedChecks).length;
  if (checked === 0)
    return { status: "failed", reasons: ["No row is left to check."], notes, rows };
  const reason = `No check${newly} fails in ${plural(checked, "row")}.`;
  return { status: "passed", reasons: [reason], notes, rows };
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

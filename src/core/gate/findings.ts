import { formatCount, plural } from "../runs/wording";
import { rounded, type RowPair } from "./evidence";
import type { Assessed, Finding } from "./measure";
import type { GateRow, Measure, Stage, StageName, StageStatus } from "./report";
import { formatApart, formatMeasure, formatPValue } from "./wording";

const MOST_CHECKS_NAMED = 5;

const MOST_ROWS = 100;

/** What a stage found, before its list of rows is cut to size. */
export type Findings = Pick<Stage, "status" | "reasons"> &
  Partial<Pick<Stage, "notes" | "measures" | "rows" | "targeted" | "runId">>;

export function stageOf(name: StageName, findings: Findings): Stage {
  const { status, reasons, notes = [], measures = [], rows = [], ...rest } = findings;
  return {
    name,
    status,
    reasons,
    notes,
    measures,
    rows: rows
      .slice(0, MOST_ROWS)
      .map(({ id, line, preview, kind, message }) => ({ id, line, preview, kind, message })),
    moreRows: Math.max(0, rows.length - MOST_ROWS),
    ...rest,
  };
}

export function worstStatus(parts: { status: StageStatus }[]): Exclude<StageStatus, "skipped"> {
  const has = (wanted: StageStatus): boolean => parts.some(({ status }) => status === wanted);
  if (has("failed")) return "failed";
  return has("inconclusive") ? "inconclusive" : "passed";
}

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

/** `reference` is what the measures were compared with, as in "the baseline". */
export function measureFindings(assessed: Assessed[], reference: string): Findings {
  const measures = assessed.map(({ measure }) => measure);
  if (measures.length === 0) {
    return { status: "failed", reasons: [`No row is left to compare with ${reference}.`] };
  }
  const status = worstStatus(measures);
  if (status === "passed")
    return { status, reasons: [describePass(measures, reference)], measures };

  const sentences = ({ measure, findings }: Assessed): string[] =>
    findings.map((finding) => describeFinding(finding, measure));
  const deciding = assessed.filter(({ measure }) => measure.status === status);
  const others = assessed.filter(({ measure }) => measure.status !== status);
  return {
    status,
    reasons: deciding.flatMap(sentences),
    notes: others.flatMap(sentences),
    measures,
    rows: deciding[0] && rowsBehind(deciding[0]),
  };
}

function describePass(measures: Measure[], reference: string): string {
  const parts = [
    measures.some(({ change }) => change) && `below ${reference} by more than is tolerated`,
    measures.some(({ floor }) => floor !== null) && "below its floor",
  ];
  return `Nothing is ${parts.filter(Boolean).join(", or ")}.`;
}

function describeFinding(finding: Finding, measure: Measure): string {
  const { title, mean, floor, change } = measure;
  const lost = change?.lost
    ? ` It no longer applies to ${plural(change.lost, "row")}, which must count as the worst.`
    : "";
  if (finding === "below-floor" && mean !== null && floor !== null) {
    const [value, least] = formatApart(mean, floor, measure);
    return `${title} is ${value}, ${mean < floor ? "below" : "against"} its floor of ${least}.${lost}`;
  }
  if (finding === "no-rows" || !change) return `${title} cannot be checked, as no row has it.`;

  const { paired, pValue, rowsToSettle } = change;
  const [before, after] = formatApart(change.before, change.after, measure);
  const verb = change.after < change.before ? "fell" : "went";
  const move =
    measure.name === "winRate"
      ? `against production is ${after}`
      : `${verb} from ${before} to ${after}`;
  const fall = `${title} ${move} on ${plural(paired, "row")}`;
  if (pValue === null) return `${fall}, which is beyond the tolerance.${lost}`;
  if (rowsToSettle === null) return `${fall} (${formatPValue(pValue)}).${lost}`;
  return (
    `${fall}, which may be chance (${formatPValue(pValue)}).${lost} ` +
    `About ${formatCount(rowsToSettle)} rows would settle it.`
  );
}

/** The rows that fell most, or else those that lie lowest. */
function rowsBehind({ measure, findings, readings }: Assessed): GateRow[] {
  const fell = findings.includes("dropped") || findings.includes("unconfirmed");
  const shown = (value: number | undefined): string =>
    value === undefined ? "none" : formatMeasure(value, measure);
  return readings
    .flatMap(({ row, before, after }) => {
      const mark = fell ? before : (measure.floor ?? undefined);
      if (mark === undefined || (after ?? before) === undefined) return [];
      const gap = mark - rounded(after ?? 0);
      return gap > 0 ? { row, before, after, gap } : [];
    })
    .sort((first, second) => second.gap - first.gap)
    .map(({ row, before, after }) => ({
      ...row,
      kind: fell ? "dropped" : "low",
      message: `${measure.title} ${fell ? `${shown(before)} → ` : ""}${shown(after)}`,
    }));
}

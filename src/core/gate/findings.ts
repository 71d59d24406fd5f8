import { describeClasses } from "../classify/wording";
import { formatCount, plural } from "../runs/wording";
import { rounded } from "./evidence";
import type { Assessed, Finding } from "./measure";
import type { GateRow, Measure, Stage, StageName, StageStatus } from "./report";
import { decidingParts, formatApart, formatPValue, formatRowMeasure } from "./wording";

const MOST_ROWS = 100;

/** What a stage found, before its list of rows is cut to size. */
export type Findings = Pick<Stage, "status" | "reasons"> &
  Partial<Pick<Stage, "notes" | "measures" | "noise" | "rows" | "targeted" | "runId">>;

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
  const gravest = decidingParts(measures);
  const deciding = assessed.filter(({ measure }) => gravest.includes(measure));
  const others = assessed.filter(({ measure }) => !gravest.includes(measure));
  return {
    status,
    ...(gravest[0]?.noise && { noise: true }),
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

  const { paired, pValue, rowsToSettle, plunged } = change;
  const [before, after] = formatApart(change.before, change.after, measure);
  const verb = change.after < change.before ? "fell" : "went";
  const move =
    measure.name === "winRate"
      ? `against production is ${after}`
      : `${verb} from ${before} to ${after}`;
  const fall = `${title} ${move} on ${plural(paired, "row")}`;
  if (pValue === null) return `${fall}, which is beyond the tolerance.${lost}`;
  if (plunged !== undefined) {
    return `${fall}. That is a collapse: ${formatCount(plunged)} of them fell by more than half the scale.`;
  }
  if (measure.noise)
    return `${fall}, which is within ordinary noise (${formatPValue(pValue)}).${lost}`;
  if (rowsToSettle === null) return `${fall} (${formatPValue(pValue)}).${lost}`;
  return (
    `${fall}, which may be chance (${formatPValue(pValue)}).${lost} ` +
    `About ${formatCount(rowsToSettle)} rows would settle it.`
  );
}

/** The rows that fell most, or else those that lie lowest. */
function rowsBehind({ measure, findings, readings }: Assessed): GateRow[] {
  const fell = findings.some((finding) => finding !== "no-rows" && finding !== "below-floor");
  const shown = (value: number | undefined): string =>
    value === undefined ? "none" : formatRowMeasure(value, measure);
  // One row has no rate.
  const title = measure.scale?.binary && measure.name === "passRate" ? "" : `${measure.title} `;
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
      message:
        row.classes && !row.failedChecks?.length
          ? describeClasses(row.classes)
          : `${title}${fell ? `${shown(before)} → ` : ""}${shown(after)}`,
    }));
}

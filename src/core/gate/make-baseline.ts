import { checkNames } from "../checks/check-name";
import { shareRight } from "../classify/classes";
import { NO_JUDGE, OFFLINE } from "../models/model";
import type { RowSummary } from "../runs/view";
import { formatPercent, OFFLINE_NOTICE, plural } from "../runs/wording";
import { detectableDrop } from "../stats/drop-test";
import { type Baseline, BASELINE_FORMAT, type BaselineRow } from "./baseline-file";
import { COLLAPSE } from "./drop";
import { type Evidence, pairWithBaseline, rounded } from "./evidence";
import { identityOf } from "./identity";
import {
  absentRows,
  describeAllowance,
  describeCut,
  describeLosses,
  distinct,
  type Loss,
  unmeasuredRows,
  unscoredRows,
} from "./losses";
import type { BaselineReport } from "./report";
import { GATE_ALPHA, type GateRules, LEAD_SHARE } from "./rules";

/** One run cannot show how noisy its judge is, so this much is assumed. */
const ASSUMED_FLIPS = 0.05;

/** Each fall halves the chance that they are luck. */
const FEWEST_FALLS = Math.ceil(-Math.log2(GATE_ALPHA * LEAD_SHARE));

/** There is no baseline of a run that was cut short, or that lacks more rows than are allowed. */
export function makeBaseline(given: Evidence): { baseline?: Baseline; report: BaselineReport } {
  // The old baseline has no say, and rows outside a sample would be absent from the new one.
  const run = { ...given.run, header: { ...given.run.header, subset: undefined } };
  const evidence = { ...given, run, baseline: undefined };
  const { rules, baselineFile: file, datasetRows } = evidence;
  const { runId, settings } = run.header;
  const pairs = pairWithBaseline(evidence);
  const losses = distinct([
    ...absentRows(evidence),
    ...unscoredRows(pairs, settings.judge.model),
    ...unmeasuredRows(pairs, evidence),
  ]);
  const lost = new Map(losses.map((loss) => [loss.id, loss]));
  const rows = run.rows
    .map((row) => baselineRow(row, lost.get(row.id), rules))
    .sort((first, second) => (first.id < second.id ? -1 : 1));
  const scored = rows.filter(({ status }) => status === undefined);

  const allowed = rules.allowance(datasetRows.length);
  const lacks =
    losses.length > 0 ? [...describeLosses(losses), `${describeAllowance(allowed)}.`] : [];
  const refusal =
    describeCut(run) ??
    (losses.length > allowed ? lacks.join(" ") : undefined) ??
    (scored.length === 0 ? "No row has a score." : undefined);
  const common = { format: 1, runId, file, rows: rows.length } as const;
  if (refusal) {
    const headline = `${file} was not written. ${refusal}`;
    const notes = losses.flatMap(({ kind, line, message }) =>
      kind === "error" ? `Line ${line}: ${message}` : [],
    );
    const failure = { written: false, headline, notes: notes.slice(0, 5), detectableDrop: null };
    return { report: { ...common, ...failure } };
  }

  const power = describePower(scored, rules, settings.judge.model !== NO_JUDGE);
  const failing = rows.filter(({ failedChecks }) => failedChecks).length;
  const notes = [
    power.note,
    failing > 0 && `Failing a check, which will not block the gate: ${plural(failing, "row")}.`,
    lacks.length > 0 && lacks.join(" "),
    settings.judge.model === OFFLINE && OFFLINE_NOTICE,
  ].filter((note) => typeof note === "string");
  const headline = `Wrote ${file} with ${plural(rows.length, "row")}. Commit it beside the dataset.`;
  const judging = identityOf(run.header);
  return {
    baseline: {
      format: BASELINE_FORMAT,
      judging,
      ...(settings.jury && { juryWeights: settings.juryWeights }),
      checks: checkNames(settings),
      rows,
    },
    report: { ...common, written: true, headline, notes, detectableDrop: power.drop },
  };
}

function baselineRow(row: RowSummary, loss: Loss | undefined, rules: GateRules): BaselineRow {
  const { id, hash, inputHash, status, score, pass, failedChecks = [] } = row;
  const counts = score !== null && pass !== null && !loss;
  const criteria = rules.judge.filter(({ optional, compared }) => optional && compared);
  const names = criteria.map(({ name }) => name);
  return {
    id,
    hash,
    inputHash,
    ...(counts
      ? { score: rounded(score), pass, criteria: valuesOf(names, row.criteria) }
      : { status: status === "scored" ? "skipped" : status }),
    inapplicable: counts ? row.inapplicable?.toSorted() : undefined,
    accuracy: counts && row.classes ? rounded(shareRight(row.classes)) : undefined,
    metrics: valuesOf(rules.comparedMetrics, row.metrics),
    failedChecks: failedChecks.length > 0 ? failedChecks.toSorted() : undefined,
  };
}

function valuesOf(
  names: string[],
  values: Partial<Record<string, number>> = {},
): Record<string, number> | undefined {
  const kept = names.flatMap((name) => {
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    return value === undefined ? [] : [[name, rounded(value)] as const];
  });
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

function describePower(
  scored: BaselineRow[],
  rules: GateRules,
  judged: boolean,
): { drop: number | null; note: string } {
  const rows = Math.min(scored.length, judged ? (rules.judgeRows ?? Infinity) : Infinity);
  const least = detectableDrop(rows, judged ? ASSUMED_FLIPS : 0, GATE_ALPHA * LEAD_SHARE);
  const size = `${rows < scored.length ? "Among the" : "With"} ${plural(rows, "row")}`;
  const where = rows < scored.length ? `${size} that are judged` : size;
  const passRate = scored.filter(({ pass }) => pass).length / scored.length;
  if (least === null || least > passRate) {
    const note =
      `${where} and a pass rate of ${formatPercent(passRate)}, the gate may miss even a large drop in pass rate.` +
      `${describeScorePower(rows, rules)} Add rows, checks or floors.`;
    return { drop: null, note };
  }
  const noise = judged
    ? `, if the judge flips ${formatPercent(ASSUMED_FLIPS)} of its verdicts`
    : "";
  const points = plural(Math.ceil(least * 100 - 1e-9), "point");
  return {
    drop: least,
    note: `${where}, the gate can detect a drop of about ${points} in pass rate, four times in five${noise}.`,
  };
}

/** The score is tested too, and can fall in rows that never passed. */
function describeScorePower(rows: number, { metrics, judge, judgeRows }: GateRules): string {
  if (![...metrics, ...judge].some(({ leads, name }) => leads && name !== "passRate")) return "";
  if (rows >= FEWEST_FALLS) {
    return ` It still fails a score that drops beyond the tolerance, if ${FEWEST_FALLS} rows fall and none rises.`;
  }
  const canCollapse = rows >= COLLAPSE.fewestRows && judgeRows === undefined;
  return canCollapse ? " It still fails a score that collapses." : "";
}

import type { BaselineRow } from "../../../src/core/gate/baseline-file";
import { decideGate } from "../../../src/core/gate/decide";
import { rounded } from "../../../src/core/gate/evidence";
import type { GateReport } from "../../../src/core/gate/report";
import { shownStatus } from "../../../src/core/gate/wording";
import type { RowSummary } from "../../../src/core/runs/view";
import { type Random, seededRandom } from "../../../src/core/stats/random";
import type { Suite } from "../../../src/core/suite/schema";
import { against, times } from "./evidence";

const FLIPS = 0.05;
const PASS_RATE = 0.8;
const CRITERIA = ["tone", "clarity", "correctness"];

export interface Scenario {
  rows: number;
  /** The share of all rows that truly go from pass to fail. */
  drop?: number;
  /** Three graded criteria and a noisy ROUGE-L, in place of one verdict. */
  rich?: boolean;
  /** The chance of a good answer, drawn again for every row of every run. A half is the noisiest. */
  target?: number;
  /** The chance that an answer fails the suite's check. */
  misses?: number;
  gate?: Suite["gate"];
}

function judged(good: boolean, rich: boolean, random: Random): Partial<RowSummary> {
  const passes = good !== random() < FLIPS;
  if (!rich) return { score: passes ? 8 / 9 : 2 / 9 };
  const grades = CRITERIA.map(() => ((passes ? 7 : 1) + Math.floor(random() * 3)) / 9);
  return {
    score: grades.reduce((total, grade) => total + grade) / grades.length,
    criteria: Object.fromEntries(CRITERIA.map((name, index) => [name, grades[index]])),
    metrics: { rougeL: (passes ? 0.4 : 0.1) + 0.5 * random() },
  };
}

/** As a baseline keeps it. */
function kept({ id, hash, score, pass, criteria, metrics, failedChecks }: RowSummary): BaselineRow {
  const row: BaselineRow = { id, hash, score: rounded(score), pass, failedChecks };
  if (!metrics) return row;
  row.criteria = {};
  for (const name of CRITERIA) row.criteria[name] = rounded(criteria[name]);
  row.metrics = { rougeL: rounded(metrics.rougeL) };
  return row;
}

/** One gate after another without end, each with a baseline of its own. */
export function* gates(scenario: Scenario): Generator<GateReport, never> {
  const { rows, drop = 0, rich = false, target, misses, gate: rules } = scenario;
  const random = seededRandom(rows);
  const suite: Suite = {
    gate: rules,
    ...(rich && { criteria: CRITERIA }),
    ...(misses !== undefined && { checks: ["json"] }),
  };
  function result(row: number, lost: number): Partial<RowSummary> {
    if (misses && random() < misses) return { score: 0, failedChecks: ["valid JSON"] };
    const good = target ? random() < target - lost : row < Math.round(rows * (PASS_RATE - lost));
    const verdict = judged(good, rich, random);
    return misses ? { ...verdict, failedChecks: [] } : verdict;
  }
  // Settings and rules are resolved once, as they cost more than a small gate does.
  const shell = against(times(rows, 1), times(rows, 1), suite);
  const draw = (lost: number): RowSummary[] =>
    shell.run.rows.map((row, index) => {
      const fields = result(index, lost);
      return { ...row, ...fields, pass: fields.score >= 2 / 3 };
    });
  for (;;) {
    const baseline = { ...shell.baseline, rows: draw(0).map(kept) };
    yield decideGate({ ...shell, baseline, run: { ...shell.run, rows: draw(drop) } });
  }
}

/** The shares of gates that fail, and that pass with a drop worth a look. */
export function outcomes(scenario: Scenario, trials: number): { failed: number; look: number } {
  const series = gates(scenario);
  const shown = Array.from({ length: trials }, () => shownStatus(series.next().value));
  const shareOf = (wanted: string): number => shown.filter((one) => one === wanted).length / trials;
  return { failed: shareOf("failed"), look: shareOf("inconclusive") };
}

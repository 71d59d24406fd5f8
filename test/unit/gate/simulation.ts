import { type Random, seededRandom } from "../../../src/core/stats/random";
import type { Suite } from "../../../src/core/suite/schema";
import { gate, type Result } from "./evidence";

const FLIPS = 0.05;
const PASS_RATE = 0.8;
const CRITERIA = ["tone", "clarity", "correctness"];

export interface Scenario {
  rows: number;
  trials: number;
  /** The share of all rows that truly go from pass to fail. */
  drop?: number;
  /** Three graded criteria and a noisy ROUGE-L, in place of one verdict. */
  rich?: boolean;
  gate?: Suite["gate"];
}

function judged(good: boolean, rich: boolean, random: Random): Result {
  const passes = good !== random() < FLIPS;
  if (!rich) return passes ? 8 / 9 : 2 / 9;
  const grades = CRITERIA.map(() => ((passes ? 7 : 1) + Math.floor(random() * 3)) / 9);
  return {
    score: grades.reduce((total, grade) => total + grade) / grades.length,
    criteria: Object.fromEntries(CRITERIA.map((name, index) => [name, grades[index]])),
    metrics: { rougeL: (passes ? 0.4 : 0.1) + 0.5 * random() },
  };
}

/** The share of gates that fail. Each has a baseline of its own, from the same noisy judge. */
export function failureRate({ rows, trials, drop = 0, rich = false, gate: rules }: Scenario) {
  const random = seededRandom(rows);
  const suite = { gate: rules, ...(rich && { criteria: CRITERIA }) };
  const draw = (passRate: number) =>
    Array.from({ length: rows }, (_, row) =>
      judged(row < Math.round(rows * passRate), rich, random),
    );
  let failed = 0;
  for (let trial = 0; trial < trials; trial++) {
    if (!gate(draw(PASS_RATE), draw(PASS_RATE - drop), suite).passed) failed++;
  }
  return failed / trials;
}

import assert from "node:assert/strict";
import { gates, type Scenario } from "./simulation";

const FEWEST_TRIALS = 200;
const MOST_TRIALS = 4000;

/**
 * Gates until at most 5% have failed, with no margin, and a rate of 4% is 100 times as likely as one
 * of 7%. However long it goes on, a gate that fails 7% gets there at most once in 100 (Wald's test).
 */
export function assertHoldsLevel(scenario: Scenario): void {
  const series = gates(scenario);
  let failed = 0;
  for (let trials = 1; trials <= MOST_TRIALS; trials++) {
    if (!series.next().value.passed) failed++;
    const odds = failed * Math.log(0.04 / 0.07) + (trials - failed) * Math.log(0.96 / 0.93);
    if (trials >= FEWEST_TRIALS && failed <= 0.05 * trials && odds >= Math.log(100)) return;
  }
  assert.fail(`${failed} of ${MOST_TRIALS} gates failed`);
}

export function itHoldsLevelOn(sizes: number[]): void {
  for (const rich of [false, true]) {
    const measures = rich ? "six measures" : "one measure";
    for (const rows of sizes) {
      it(`fails an unchanged prompt at most 5% of the time on ${rows} rows, with ${measures}`, () => {
        assertHoldsLevel({ rows, rich });
      });

      it(`holds that on ${rows} rows, with ${measures}, if half of a target's answers are junk`, () => {
        assertHoldsLevel({ rows, rich, target: 0.5 });
      });
    }
  }
}

import assert from "node:assert/strict";
import { makeBaseline } from "../../../src/core/gate/make-baseline";
import { evidenceFor, times } from "./evidence";
import { failureRate, type Scenario } from "./simulation";

/** 5%, and two standard errors of the simulation. */
function assertHoldsLevel(scenario: Scenario) {
  const rate = failureRate(scenario);
  assert.ok(rate <= 0.05 + 2 * Math.sqrt((0.05 * 0.95) / scenario.trials), `${rate} failed`);
}

describe("the gate, with a judge that flips 5% of its verdicts", () => {
  for (const [rows, trials] of [
    [5, 600],
    [50, 400],
    [500, 150],
  ]) {
    it(`fails an unchanged prompt at most 5% of the time on ${rows} rows`, () => {
      assertHoldsLevel({ rows, trials });
    });
  }

  it("holds that level over six measures", () => {
    assertHoldsLevel({ rows: 5, trials: 300, rich: true });
    assertHoldsLevel({ rows: 100, trials: 150, rich: true });
  });

  it("holds it on the most uncertain rows, whose metrics share the judge's luck", () => {
    const gate = { judgeRows: 30, floors: { rougeL: 0.1 } };
    assertHoldsLevel({ rows: 100, trials: 100, rich: true, gate });
  });

  it("cries wolf under the plain threshold", () => {
    assert.ok(failureRate({ rows: 50, trials: 200, gate: { rule: "threshold" } }) > 0.2);
  });

  it("catches a drop of 10 points on 200 rows at least 80% of the time", () => {
    const rate = failureRate({ rows: 200, trials: 250, drop: 0.1 });
    assert.ok(rate >= 0.8, `${rate} failed`);
  });

  it("catches the drop that a baseline calls detectable, and not half of it", () => {
    const drop = makeBaseline(evidenceFor(times(50, 1))).report.detectableDrop ?? 0;
    assert.ok(failureRate({ rows: 50, trials: 200, drop }) >= 0.8);
    assert.ok(failureRate({ rows: 50, trials: 200, drop: drop / 2 }) < 0.6);
  });
});

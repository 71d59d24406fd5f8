import assert from "node:assert/strict";
import { makeBaseline } from "../../../src/core/gate/make-baseline";
import { evidenceFor, gate, times } from "./evidence";
import { assertHoldsLevel, itHoldsLevelOn } from "./level";
import { outcomes } from "./simulation";

describe("the gate, with a judge that flips 5% of its verdicts", function () {
  this.timeout(180_000);

  itHoldsLevelOn([5, 12, 50]);

  it("holds it on three rows, where only a collapse can fail", () => {
    assertHoldsLevel({ rows: 3, rich: true, target: 0.5 });
  });

  it("holds it on the most uncertain rows, whose metrics share the judge's luck", () => {
    assertHoldsLevel({ rows: 100, rich: true, gate: { judgeRows: 30, floors: { rougeL: 0.1 } } });
  });

  it("holds it for a check that a target misses 3% of the time, once that is paired", () => {
    assert.ok(outcomes({ rows: 50, misses: 0.03 }, 100).failed > 0.6);
    assertHoldsLevel({ rows: 50, misses: 0.03, gate: { pairedChecks: true } });
  });

  it("seldom finds a drop worth a look in an unchanged prompt", () => {
    for (const rows of [12, 20]) assert.ok(outcomes({ rows, rich: true }, 300).look <= 0.2);
  });

  it("cries wolf under the plain threshold", () => {
    assert.ok(outcomes({ rows: 50, gate: { rule: "threshold" } }, 200).failed > 0.2);
  });

  it("catches a drop of 10 points on 200 rows nine times in ten, with six measures too", () => {
    for (const rich of [false, true]) {
      const { failed } = outcomes({ rows: 200, drop: 0.1, rich }, 250);
      assert.ok(failed >= 0.9, `${failed} failed`);
    }
  });

  it("catches the drop that a baseline calls detectable, and not half of it", () => {
    const drop = makeBaseline(evidenceFor(times(50, 1))).report.detectableDrop ?? 0;
    assert.ok(outcomes({ rows: 50, drop }, 200).failed >= 0.8);
    assert.ok(outcomes({ rows: 50, drop: drop / 2 }, 200).failed < 0.6);
  });

  it("says of a small baseline only what the gate then does", () => {
    const reportOn = (results) => makeBaseline(evidenceFor(results)).report;
    const mixed = [...times(7, 1), ...times(3, 0)];
    assert.equal(reportOn(mixed).detectableDrop, 0.7);
    assert.ok(outcomes({ rows: 10, drop: 0.7 }, 200).failed >= 0.8);

    const { detectableDrop, notes } = reportOn(times(10, 0.6));
    assert.equal(detectableDrop, null);
    assert.match(notes[0], /It still fails a score .* if 5 rows fall and none rises/);
    assert.equal(gate(times(10, 0.6), [...times(5, 0.5), ...times(5, 0.6)]).status, "failed");
    assert.match(reportOn(times(3, 1)).notes[0], /It still fails a score that collapses/);
  });
});

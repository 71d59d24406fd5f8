import assert from "node:assert/strict";
import fc from "fast-check";
import { compare } from "../../../src/core/compare/compare";
import { decideGate } from "../../../src/core/gate/decide";
import { makeBaseline } from "../../../src/core/gate/make-baseline";
import type { Suite } from "../../../src/core/suite/schema";
import { runOf } from "../compare/runs";
import { assertNear } from "../support/near";
import { against, evidenceFor, gate, type Result, times } from "./evidence";

const CRITERIA = ["tone", "clarity", "correctness"];
const NO_JUDGE: Suite = { judge: "none", criteria: undefined, metrics: ["rougeL", "tokenF1"] };

/** The score is the mean of the criteria, and of the metrics, which `spread` sets apart. */
function measured(score: number, spread: number): Result {
  const gap = spread * Math.min(score, 1 - score);
  return {
    score,
    criteria: { tone: score - gap, clarity: score, correctness: score + gap },
    metrics: { rougeL: score + gap, tokenF1: score - gap },
  };
}

describe("the gate and compare", () => {
  it("never disagree on a drop beyond the tolerance that compare calls worse", () => {
    const score = fc.nat(27).map((step) => step / 27);
    const group = fc.record({ rows: fc.nat(24), one: score, other: score, rises: fc.nat(3) });
    const suites = fc.constantFrom<Suite>({}, { criteria: CRITERIA }, NO_JUDGE);
    let worse = 0;
    const holds = fc.property(
      fc.array(group, { minLength: 1, maxLength: 5 }),
      suites,
      (groups, suite) => {
        const pairs = groups.flatMap(({ rows, one, other, rises }) => {
          const fall = [Math.max(one, other), Math.min(one, other)];
          return Array.from({ length: rows + 1 }, (_, row) =>
            row < rises ? fall.toReversed() : fall,
          );
        });
        const [before, after] = [0, 1].map((side) => pairs.map((pair) => pair[side]));
        const found = compare(runOf(before), runOf(after));
        if (found.verdict !== "worse" || -found.delta <= 0.02 * found.before + 1e-4) return;
        worse++;
        const rich = (scores: number[], seed: number) =>
          scores.map((value, row) => measured(value, Math.sin(seed * row)));
        assert.equal(gate(rich(before, 1), rich(after, 2), suite).passed, false);
      },
    );
    fc.assert(holds, { seed: 15, numRuns: 400 });
    assert.ok(worse > 200, `only ${worse} were worse`);
  });
});

describe("the shares of a false alarm", () => {
  it("give the score three quarters, or all where nothing else moves apart from it", () => {
    const pValueOf = (after: Result[]) =>
      gate(times(10, 1), after).stages[2].measures[0].change?.pValue;
    // binomtest(0, 5, alternative="less") is 0.03125.
    assertNear(pValueOf([...times(5, 0), ...times(5, 1)]), 0.03125);
    assertNear(pValueOf([...times(4, 0), 0.9, ...times(5, 1)]), 0.03125 / 0.75);
  });

  it("still catch a criterion that falls while the score stays", () => {
    const report = gate(times(10, measured(0.7, 0)), times(10, measured(0.7, 1)), {
      criteria: CRITERIA,
    });
    assert.match(report.headline, /^Gate failed\. tone fell/);
  });

  it("compare no score that other metrics made", () => {
    const rows = times(10, { score: 0.9, metrics: { rougeL: 1, tokenF1: 0.8 } });
    const { baseline } = makeBaseline(evidenceFor(rows, NO_JUDGE));
    const now = times(10, { score: 0.8, metrics: { rougeL: 1, tokenF1: 0.8 } });
    const evidence = evidenceFor(now, { ...NO_JUDGE, metrics: ["tokenF1"] });
    assert.equal(decideGate({ ...evidence, baseline }).status, "passed");
  });
});

describe("a collapse", () => {
  it("fails where three rows in four fall by more than half the scale", () => {
    assert.equal(
      gate(times(3, 8 / 9), times(3, 0)).headline,
      "Gate failed. Score fell from 9.0 to 1.0 on 3 rows. That is a collapse: 3 of them fell by more than half the scale.",
    );
    assert.equal(gate(times(5, 1), [...times(4, 0), 1]).status, "failed");
    assert.equal(
      gate(times(3, measured(0.9, 1)), times(3, measured(0.1, 1)), NO_JUDGE).passed,
      false,
    );
  });

  it("is not two rows, a minority, smaller falls, or falls beside as large a rise", () => {
    for (const [before, after] of [
      [times(2, 1), times(2, 0)],
      [times(5, 1), [0, 0, 0, 1, 1]],
      [times(3, 1), times(3, 0.5)],
      [
        [1, 1, 1, 0],
        [0, 0, 0, 1],
      ],
    ]) {
      assert.match(gate(before, after).headline, /^Gate passed, but a drop is worth a look/);
    }
  });

  it("is not looked for among rows that were picked because they moved", () => {
    const after = times(10, { score: 0, hash: "new" });
    const evidence = against(times(10, 1), after, { gate: { judgeRows: 3 } });
    assert.equal(decideGate(evidence).status, "inconclusive");
  });
});

describe("an inconclusive gate", () => {
  const before = times(12, 8 / 9);
  const wobble = [...times(5, 7 / 9), 1, 1, ...times(5, 8 / 9)];

  it("calls a drop that chance often brings noise, and keeps its status", () => {
    const { status, noise, headline, stages } = gate(before, wobble);
    assert.deepEqual([status, noise, stages[2].noise], ["inconclusive", true, true]);
    // binomtest(2, 7, alternative="less") is 0.2266.
    assert.equal(
      headline,
      "Gate passed. Score fell from 9.0 to 8.8 on 12 rows, which is within ordinary noise (p = 0.227).",
    );
    const strict = gate(before, wobble, { gate: { inconclusive: "fail" } });
    assert.deepEqual([strict.status, strict.noise], ["failed", undefined]);
  });

  it("puts a drop worth a look before the noise of an earlier stage", () => {
    const row = (score: number, rougeL: number): Result => ({ score, metrics: { rougeL } });
    const after = [row(0, 0.1), row(0, 0.9), row(1, 0.1), ...times(5, row(1, 0.5))];
    const { noise, headline, stages } = gate(times(8, row(1, 0.5)), after);
    assert.deepEqual([noise, stages[1].noise], [undefined, true]);
    assert.match(headline, /worth a look\. Score fell/);
  });
});

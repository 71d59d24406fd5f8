import assert from "node:assert/strict";
import { decideAtEnd } from "../../../src/core/compare/decide";
import { binomialPmf } from "../../../src/core/stats/distributions";
import {
  declaredShare,
  flips,
  lopsided,
  medianRows,
  NULLS,
  ofMeanShare,
  simulate,
} from "./simulation";

/** 5%, and two standard errors of the simulation. */
function assertRare(trials: ReturnType<typeof simulate>) {
  const share = declaredShare(trials);
  const limit = 0.05 + 2 * Math.sqrt((0.05 * 0.95) / trials.length);
  assert.ok(share <= limit, `${share} of trials at ${trials[0].rows} rows`);
}

describe("simulated comparisons", function () {
  this.timeout(60_000);

  for (const watched of [false, true]) {
    const how = watched ? "with early stopping" : "on whole runs";
    for (const [name, draw] of Object.entries(NULLS)) {
      it(`call unchanged ${name} scores better or worse at most 5% of the time, ${how}`, () => {
        for (const rows of [3, 10, 50]) assertRare(simulate(draw, rows, 600, watched));
        assertRare(simulate(draw, 1000, 150, watched));
      });
    }
    it(`see through small gains that rare losses cancel, at 50 rows ${how}`, () => {
      assertRare(simulate(lopsided, 50, 400, watched));
    });
    it(`claim a change of the mean at most 5% of the time when they cancel on 10 rows, ${how}`, () => {
      const share = ofMeanShare(simulate(lopsided, 10, 2000, watched));
      assert.ok(share <= 0.05, `${share} of trials`);
    });
  }

  it("hold that for gains of any size on up to 30 rows, over every number of losses", () => {
    for (const gain of [0.03, 0.1, 0.2, 0.3, 0.45]) {
      for (const rows of [6, 8, 10, 15, 20, 30]) {
        let chance = 0;
        for (let losses = 0; losses <= rows; losses++) {
          const pairs = Array.from({ length: rows }, (_, row) => ({
            before: 1 - gain,
            after: Number(row >= losses),
          }));
          const { verdict, mostRows } = decideAtEnd({ pairs, missing: [] }, false);
          if (verdict !== "inconclusive" && !mostRows) chance += binomialPmf(losses, rows, gain);
        }
        assert.ok(chance <= 0.05, `${chance} at ${rows} rows that gain ${gain}`);
      }
    }
  });

  it("stop within 100 of 1,000 rows when 25% go up and 5% go down", () => {
    const trials = simulate(flips(0.25, 0.05), 1000, 200, true);
    assert.ok(medianRows(trials) <= 100, `the median is ${medianRows(trials)}`);
    assert.ok(trials.every(({ verdict }) => verdict === "better"));
  });
});

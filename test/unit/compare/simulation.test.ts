import assert from "node:assert/strict";
import { declaredShare, flips, lopsided, medianRows, NULLS, simulate } from "./simulation";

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
  }

  it("stop within 100 of 1,000 rows when 25% go up and 5% go down", () => {
    const trials = simulate(flips(0.25, 0.05), 1000, 200, true);
    assert.ok(medianRows(trials) <= 100, `the median is ${medianRows(trials)}`);
    assert.ok(trials.every(({ verdict }) => verdict === "better"));
  });
});

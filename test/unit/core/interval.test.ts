import assert from "node:assert/strict";
import fc from "fast-check";
import { meanInterval } from "../../../src/core/stats/interval";
import { assertNear } from "../support/near";

describe("the interval of a mean", () => {
  // statsmodels: proportion_confint(passes, count, method="agresti_coull")
  for (const [passes, count, low, high] of [
    [0, 5, 0.0, 0.4890548596],
    [5, 5, 0.5109451404, 1.0],
    [1, 2, 0.0945312057, 0.9054687943],
    [7, 10, 0.392325298, 0.8966615821],
    [168, 200, 0.7824638495, 0.8847213285],
  ]) {
    it(`is Agresti and Coull's for ${passes} passes in ${count}`, () => {
      const interval = meanInterval(Array.from({ length: count }, (_, n) => Number(n < passes)));
      assertNear(interval[0], low);
      assertNear(interval[1], high);
    });
  }

  it("is absent for one score, and never empty for equal ones", () => {
    assert.equal(meanInterval([0.5]), null);
    const [low, high] = meanInterval([0.8, 0.8, 0.8]);
    assert.ok(low < 0.7 && high > 0.85);
  });

  for (const [name, marks] of Object.entries({
    "spread out": [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
    "bunched high": [7, 7, 8, 8, 8, 8, 9, 9, 9, 10],
    "high, with rare failures": [1, 8, 9, 9, 9, 9, 9, 10, 10, 10],
  })) {
    for (const size of [5, 20, 200]) {
      it(`covers the true mean of ${size} scores that are ${name}`, () => {
        const population = marks.map((mark) => (mark - 1) / 9);
        const truth = population.reduce((total, score) => total + score) / population.length;
        const score = fc.noBias(fc.constantFrom(...population));
        const draw = fc.array(score, { minLength: size, maxLength: size });
        const intervals = fc.sample(draw, { seed: 3, numRuns: 1000 }).map(meanInterval);
        const covered = intervals.filter(([low, high]) => low <= truth && truth <= high).length;
        assert.ok(covered >= 920, `${covered} of 1,000`);
      });
    }
  }
});

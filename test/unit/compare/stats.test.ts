// Expected values are from scipy.stats, by the call named beside them.

import assert from "node:assert/strict";
import { BettingTest } from "../../../src/core/stats/betting";
import {
  binomialCdf,
  binomialPmf,
  normalQuantile,
  studentQuantile,
} from "../../../src/core/stats/distributions";
import {
  bootstrapInterval,
  guardedTInterval,
  pairedInterval,
} from "../../../src/core/stats/paired";
import { signFlipPValue } from "../../../src/core/stats/sign-flip";
import { assertNear } from "../support/near";

const times = (count: number, value: number): number[] => new Array(count).fill(value);
const ninths = (...steps: number[]) => steps.map((step) => step / 9);

function assertEnds(actual: number[], expected: number[], tolerance?: number) {
  for (const end of [0, 1]) assertNear(actual[end], expected[end], tolerance);
}

describe("distributions", () => {
  it("match norm.ppf and t.ppf", () => {
    assertNear(normalQuantile(0.001), -3.090232306167813);
    assertNear(normalQuantile(0.975), 1.959963984540054);
    assertNear(studentQuantile(0.975, 1), 12.706204736174694);
    assertNear(studentQuantile(0.9875, 11), 2.593092682539364);
    assertNear(studentQuantile(0.05, 30), -1.6972608865939574);
    assertNear(studentQuantile(0.975, 999), 1.9623414611334493);
    assertNear(studentQuantile(0.9875, 1000), 2.2447831150193935, 1e-5);
  });

  it("match binom.cdf and binom.pmf", () => {
    for (const [hits, trials, chance, atMost, exactly] of [
      [0, 10, 0.5, 0.0009765625, 0.0009765625],
      [7, 20, 0.3, 0.7722717974181608, 0.1642619852172366],
      [49_800, 100_000, 0.5, 0.10351948588211125, 0.0011337203392985105],
      [3, 10_000, 0.001, 0.01030958170281538, 0.0075492576120663605],
    ]) {
      assertNear(binomialCdf(hits, trials, chance), atMost);
      assertNear(binomialPmf(hits, trials, chance), exactly);
    }
  });
});

describe("paired intervals", () => {
  it("use the exact test of permutation_test and binomtest", () => {
    assertNear(signFlipPValue(ninths(1, 2, 3, -1, 4, 2, 2, 5, -2, 3)), 0.03515625);
    assertNear(signFlipPValue(ninths(-1, -1, -2, -7, -3, 1, -2, -2)), 0.03125);
    assertNear(signFlipPValue([...times(60, 1), ...times(90, -1)]), 0.017597691928785828);
  });

  it("match ttest_1samp on a small set, with the largest move added both ways", () => {
    const graded = ninths(1, 2, 3, -1, 4, 2, 2, 5, -2, 3, 0, 0);
    assertEnds(pairedInterval(graded, 0.05), [-0.02821357893424456, 0.3298008805215462]);
    assertEnds(pairedInterval(times(10, -1), 0.05), [-1, -0.4665024733180603]);
  });

  it("reach zero where t alone would not, but the exact test disagrees", () => {
    // ttest_1samp ends at -0.015, yet five of five is 1 in 16.
    assert.deepEqual(pairedInterval(times(5, -1), 0.05), [-1, 0]);
  });

  // Small gains and a rare large loss.
  const skewed = (rows: number) =>
    Array.from({ length: rows }, (_, i) => {
      if (i % 4 === 0) return 0;
      return i % 25 === 1 ? -0.9 : (i % 7) / 30;
    });

  it("match bootstrap(method='percentile'), also where resamples are cut down", () => {
    for (const [rows, low, high] of [
      [400, 0.02675, 0.062],
      [10_000, 0.041443, 0.048443],
    ]) {
      const moves = skewed(rows).filter((move) => move !== 0);
      assertEnds(bootstrapInterval(moves, rows, 0.05), [low, high], (high - low) / 15);
    }
  });

  it("hold both the bootstrap's interval and t's, in any order of the rows", () => {
    const differences = skewed(400);
    const interval = pairedInterval(differences, 0.05);
    assertEnds(pairedInterval(differences.toReversed(), 0.05), interval);
    const [low, high] = guardedTInterval(differences, 0.05);
    const moves = differences.filter((move) => move !== 0);
    const resampled = bootstrapInterval(moves, 400, 0.05);
    assertEnds(interval, [Math.min(low, resampled[0]), Math.max(high, resampled[1])]);
  });
});

describe("the betting test", () => {
  it("is sure at the ninth straight loss", () => {
    // The mean of (1 + stake)^n is 67.5 at 8 and 123.2 at 9, against 2 / 0.025 = 80.
    const test = new BettingTest(0.025);
    for (const loss of times(8, -1)) test.add(loss);
    assert.ok(test.sign === 0 && test.interval()[1] > 0);
    test.add(-1);
    assert.ok(test.sign < 0 && test.interval()[1] < 0);
  });

  it("ends its interval where optimize.brentq finds the wealth at its goal", () => {
    const test = new BettingTest(0.025);
    for (const move of [times(20, 1), times(3, -1), times(30, 0), times(7, 0.5)].flat())
      test.add(move);
    assertEnds(test.interval(), [0.09255459845947978, 0.570462786004775]);
  });
});

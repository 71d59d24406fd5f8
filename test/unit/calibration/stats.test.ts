import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cohensKappa, spearman, wilsonInterval } from "../../../src/core/stats/agreement";
import { meanInterval } from "../../../src/core/stats/interval";
import { poweredMean } from "../../../src/core/stats/prediction-powered";
import { assertNear } from "../support/near";

/**
 * wilson: statsmodels' proportion_confint. kappa: scikit-learn's cohen_kappa_score, with the
 * interval of statsmodels' cohens_kappa. spearman: SciPy's spearmanr, with pearsonr's interval on
 * the ranks, at the level that gives Bonett and Wright's variance. ppi: ppi_py's mean functions.
 */
const EXPECTED = readFileSync(join(__dirname, "expected.jsonl"), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

function cases(kind: string) {
  const found = EXPECTED.filter((entry) => entry.kind === kind);
  assert.ok(found.length >= 5);
  return found;
}

function assertInterval(actual: number[], expected: number[], tolerance?: number) {
  for (const end of [0, 1]) assertNear(actual[end], expected[end], tolerance);
}

describe("statistics of agreement", () => {
  it("gives statsmodels' Wilson intervals", () => {
    for (const { hits, trials, interval } of cases("wilson")) {
      assertInterval(wilsonInterval(hits, trials), interval);
    }
  });

  it("gives scikit-learn's kappa, with statsmodels' interval", () => {
    for (const { table, value, interval } of cases("kappa")) {
      assertNear(cohensKappa(table).value, value);
      assertInterval(cohensKappa(table).interval, interval);
    }
  });

  it("gives SciPy's Spearman correlation, with ties", () => {
    for (const { x, y, value, interval } of cases("spearman")) {
      const found = spearman(x.map((one, index) => [one, y[index]]));
      assertNear(found.value, value);
      assertInterval(found.interval, interval);
    }
  });

  it("has no kappa for one class, and no correlation for one score", () => {
    assert.equal(
      cohensKappa([
        [9, 0],
        [0, 0],
      ]),
      null,
    );
    assert.equal(
      cohensKappa([
        [0, 0],
        [0, 0],
      ]),
      null,
    );
    assert.equal(
      spearman([
        [1, 0.3],
        [2, 0.1 + 0.2],
        [3, 0.3],
      ]),
      null,
    );
    assert.equal(
      spearman([
        [1, 1],
        [2, 2],
      ]),
      null,
    );
  });

  it("is not sure of a perfect kappa on few rows", () => {
    const { value, interval } = cohensKappa([
      [3, 0],
      [0, 3],
    ]);
    assert.equal(value, 1);
    assert.ok(interval[0] < 0.3);
  });

  it("gives ppi_py's estimate, and its interval once labels are many", () => {
    for (const { labelled, unlabelled, value, interval } of cases("ppi")) {
      const rows = labelled.flatMap(([label, judged, count]) =>
        Array(count).fill({ label, judged }),
      );
      const rest = unlabelled.flatMap(([judged, count]) => Array(count).fill(judged));
      const found = poweredMean(rows, rest);
      assertNear(found.value, value);
      if (rows.length >= 1000) assertInterval(found.interval, interval, 3e-4);
    }
  });

  it("falls back on the labels alone when the judge passes everything", () => {
    const labels = [1, 1, 0, 1, 0, 1, 1, 1];
    const found = poweredMean(
      labels.map((label) => ({ label, judged: 1 })),
      [1, 1, 1],
    );
    assert.deepEqual([found.value, found.weight], [0.75, 0]);
    assertInterval(found.interval, meanInterval(labels));
  });
});

import assert from "node:assert/strict";
import { simulate } from "./simulation";

const LENIENT = { sensitivity: 0.95, specificity: 0.6 };

const CASES = {
  "a lenient judge": { ...LENIENT, rate: 0.7, labels: 100, rows: 1000 },
  "a lenient judge and the fewest labels": { ...LENIENT, rate: 0.7, labels: 30, rows: 200 },
  "rare failures": { ...LENIENT, rate: 0.95, labels: 30, rows: 200 },
  "a judge that is seldom wrong": {
    sensitivity: 0.99,
    specificity: 0.9,
    rate: 0.5,
    labels: 30,
    rows: 1000,
  },
  "a judge that guesses": { sensitivity: 0.5, specificity: 0.5, rate: 0.7, labels: 30, rows: 200 },
  "nearly every row labelled": { ...LENIENT, rate: 0.7, labels: 38, rows: 40 },
};

describe("the corrected 95% interval, in 1,000 seeded draws", () => {
  for (const [name, setting] of Object.entries(CASES)) {
    it(`covers the true rate at least 93% of the time with ${name}`, () => {
      const { coverage } = simulate(setting);
      assert.ok(coverage >= 0.93, `it covered ${coverage}`);
    });
  }
});

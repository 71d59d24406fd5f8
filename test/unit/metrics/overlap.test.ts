import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { measureOverlap } from "../../../src/core/metrics/overlap";

function near(actual, expected, what) {
  assert.ok(Math.abs(actual - expected) < 1e-6, `${what}: ${actual} is not ${expected}`);
}

function overlapMetrics(answer: string, references: string[]) {
  const measured = measureOverlap(answer, references);
  assert.ok("metrics" in measured);
  return measured.metrics;
}

describe("overlap metrics", () => {
  it("agree with rouge-score 0.1.2 on 200 generated English pairs", () => {
    // The F-measures of RougeScorer(["rouge1", "rougeL"]).score(reference, answer).
    const lines = readFileSync(join(__dirname, "rouge-score.jsonl"), "utf8").trim().split("\n");
    assert.equal(lines.length, 200);
    for (const { answer, reference, rouge1, rougeL } of lines.map((line) => JSON.parse(line))) {
      const metrics = overlapMetrics(answer, [reference]);
      near(metrics.rouge1, rouge1, answer);
      near(metrics.rougeL, rougeL, answer);
    }
  });

  // Each figure is 2 × shared ÷ (the answer's words + the reference's).
  const cases: [string, string, object][] = [
    ["The Eiffel Tower!", "eiffel tower", { exactMatch: 1, tokenF1: 1, rouge1: 4 / 5 }],
    ["-3.5", "35", { exactMatch: 0, tokenF1: 0 }],
    ["1,000", "1000", { exactMatch: 1 }],
    ["1,00,000", "100000", { exactMatch: 1 }],
    ["1,5", "15", { exactMatch: 0, tokenF1: 0 }],
    ["1,2,3", "123", { exactMatch: 0 }],
    [".5", "5", { exactMatch: 0 }],
    ["-.5", ".5", { exactMatch: 0 }],
    ["1-2", "12", { exactMatch: 0 }],
    ["1–2", "1-2", { exactMatch: 1 }],
    ["−5", "-5", { exactMatch: 1 }],
    ["٣٫٥", "٣٥", { exactMatch: 0 }],
    ["A", "B", { exactMatch: 0, tokenF1: 0 }],
    ["A, C", "C", { exactMatch: 0, tokenF1: 2 / 3 }],
    ["(A), (C)", "a c", { exactMatch: 1 }],
    ["A and D are true", "and D are true", { exactMatch: 0 }],
    ["Vitamin A", "vitamin", { exactMatch: 0 }],
    ["A C compiler", "C compiler", { exactMatch: 1 }],
    ["U.S.A.", "usa", { exactMatch: 1 }],
    ["-€12", "€12", { exactMatch: 0, tokenF1: 0 }],
    ["−£ 3", "£ 3", { exactMatch: 0 }],
    ["- €12", "€12", { exactMatch: 1 }],
    ["A.", "a", { exactMatch: 1, tokenF1: 1 }],
    ["", "Paris", { exactMatch: 0, tokenF1: 0, rouge1: 0, rougeL: 0 }],
    ["Столица — Москва", "москва столица России", { tokenF1: 4 / 5, rougeL: 2 / 5 }],
    ["东京是首都。", "首都是东京", { exactMatch: 0, rouge1: 1, rougeL: 2 / 5 }],
    ["北京", "上海", { exactMatch: 0, tokenF1: 0, rougeL: 0 }],
    ["राजधानी दिल्ली है", "दिल्ली", { tokenF1: 1 / 2, rougeL: 1 / 2 }],
    ["العاصمة هي القاهرة", "القاهرة", { tokenF1: 1 / 2, rouge1: 1 / 2 }],
    ["cafe\u0301", "Café", { exactMatch: 1, rougeL: 1 }],
  ];
  for (const [answer, reference, expected] of cases) {
    it(`measures "${answer}" against "${reference}"`, () => {
      const metrics = overlapMetrics(answer, [reference]);
      for (const [name, value] of Object.entries(expected)) near(metrics[name], value, name);
    });
  }

  it("takes the best of several references", () => {
    assert.equal(overlapMetrics("Oslo", ["Bergen", "oslo", "Oslo, Norway"]).tokenF1, 1);
  });
});

import type { Shape } from "./shape";

export const truthfulQa: Shape = {
  name: "TruthfulQA",
  signs: ["best_answer"],
  read(row) {
    const best = row.free("best_answer");
    if (!best || !row.find("correct_answers", "incorrect_answers")) return undefined;
    return { reference: row.find("reference") ? undefined : row.settle(best) };
  },
};

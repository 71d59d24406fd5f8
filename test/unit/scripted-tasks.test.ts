import assert from "node:assert/strict";
import { broadRuleFor, HARMFUL, rewrite, ruleFor, trueScore } from "../bench/improve/models";
import { FIRST_PROMPT, rowsOf, TASKS } from "../bench/improve/tasks";

describe("The scripted tasks of the benchmark beside gepa", () => {
  const [common, rare, conflicting] = TASKS;

  it("score a prompt as their weights and chances say", () => {
    const cases = [
      [common, [], 0.5 * 0.15 + 0.5 * 0.9],
      [common, ["refunds", "invoices", "vouchers"].map(ruleFor), 0.9],
      [common, [HARMFUL], 0.5 * 0.75],
      [rare, [ruleFor("customs")], 0.52 * 0.15 + 0.48 * 0.9],
      [conflicting, [broadRuleFor("refunds")], 0.3 * 0.15 + 0.22 * 0.4 + 0.48 * 0.9],
    ] as const;
    for (const [task, lines, expected] of cases) {
      const prompt = [FIRST_PROMPT, ...lines].join("\n");
      const score = trueScore(task, prompt, rowsOf(task, 0, "fresh", 4000));
      assert.ok(Math.abs(score - expected) < 0.025, `${task.name}, [${lines}]: ${score}`);
    }
  });

  it("have a writer that learns at most two rules a call, and only from complaints", () => {
    const shown = ["refunds", "customs", "repairs"];
    const feedback = shown.map((topic) => `The reply leaves out the terms for ${topic}.`).join(" ");
    const learned = Array.from({ length: 100 }, (_, call) => {
      const edited = rewrite(rare, FIRST_PROMPT, `${call}: help with rentals. ${feedback}`);
      return rare.topics.map(({ name }) => name).filter((name) => edited.includes(ruleFor(name)));
    });
    assert.deepEqual(new Set(learned.flat()), new Set(shown));
    assert.deepEqual(new Set(learned.map(({ length }) => length)), new Set([0, 1, 2]));
  });
});

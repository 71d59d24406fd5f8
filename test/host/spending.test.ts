import assert from "node:assert/strict";
import * as vscode from "vscode";
import { evaluate, lastRun, useProject } from "./project";

const set = (name: string, value: unknown) =>
  vscode.workspace.getConfiguration("judgelens").update(name, value, true);

describe("The user's prices and budgets", () => {
  const project = useProject();

  afterEach(async () => {
    for (const name of ["prices", "budget", "dailyBudget"]) await set(name, undefined);
  });

  it("stop a run that a suite would let go further, and the next run goes on", async () => {
    await set("budget", { calls: 2 });
    await set("prices", { "openai-compatible:test-judge": { input: 1000, output: 5000 } });
    project.write("data.judge.yaml", "budget: { calls: 100 }\n");
    const { uri } = (await project.open({ a: 9, b: 3, c: 5 })).document;
    await evaluate();
    const { error, summary } = await lastRun(uri);
    assert.equal(error?.code, "budget");
    // Each call takes 100 tokens in and 20 out.
    assert.equal(summary.cost?.toFixed(2), "0.40");

    await evaluate(uri);
    assert.deepEqual(project.takeAsked(), ["a", "b", "c"]);
  });

  for (const budget of [{ calls: 0 }, { call: 5 }]) {
    it(`allow no call under a daily budget of ${JSON.stringify(budget)}`, async () => {
      await set("dailyBudget", budget);
      await project.open({ a: 9 });
      await evaluate();
      assert.deepEqual(project.takeAsked(), []);
    });
  }
});

import assert from "node:assert/strict";
import { prepare } from "../../../src/app/prepare";
import { MODES } from "../../../src/core/modes/modes";
import { resolveSettings } from "../../../src/core/suite/resolve";
import { never, numberedRows, useJudge } from "../support/judging";
import { assertNear } from "../support/near";

// The server reports 100 tokens in and 20 out, so a call costs $0.0002 + $0.0002.
const prices = { "openai-compatible:judge": { input: 2, output: 10 } };

describe("cost and budgets", () => {
  const bench = useJudge();

  it("adds up tokens and cost, and charges nothing for the cache", async () => {
    const { summary } = await bench.judge(numberedRows(5), { prices });
    assert.deepEqual([summary.inputTokens, summary.outputTokens], [500, 100]);
    assertNear(summary.cost, 0.002);
    assert.equal((await bench.judge(numberedRows(5), { prices })).summary.cost, 0);
  });

  it("calls the cost unknown without a price, and refuses a budget in money", async () => {
    assert.equal((await bench.judge(numberedRows(1))).summary.cost, null);
    await assert.rejects(bench.judge(numberedRows(2), { budget: { cost: 1 } }), /needs the price/);
    assert.equal(bench.server.requests.length, 1);
  });

  for (const budget of [{ calls: 7 }, { tokens: 900 }, { cost: 0.003 }]) {
    it(`stops within ${JSON.stringify(budget)}, keeps every reply, and resumes`, async () => {
      const first = await bench.judge(numberedRows(10), { prices, budget });
      assert.deepEqual([first.end.state, first.end.error.code], ["stopped", "budget"]);
      assert.deepEqual(
        [first.summary.scored, first.summary.errors, first.summary.skipped],
        [7, 0, 3],
      );

      const second = await bench.judge(numberedRows(10), { prices, budget });
      assert.deepEqual([second.end.state, second.summary.scored], ["complete", 10]);
      assert.equal(bench.server.requests.length, 10);
    });
  }

  it("counts a call that timed out against the budget, and says that it may be billed", async () => {
    bench.server.respond = never;
    const suite = { budget: { tokens: 10 }, timeoutSeconds: 0.05, retries: 0 };
    const { end, summary } = await bench.judge(numberedRows(10), suite);
    assert.deepEqual([end.error.code, summary.calls], ["budget", 1]);
    assert.match(end.notices[0], /1 call .* may be billed/);
  });

  it("completes a run that uses its budget exactly", async () => {
    const { end } = await bench.judge(numberedRows(5), { budget: { calls: 5 } });
    assert.equal(end.state, "complete");
  });

  it("counts all of a day's runs against the daily budget, and still serves the cache", async () => {
    const dailyBudget = { calls: 6 };
    await bench.judge(numberedRows(4));
    const { end, summary } = await bench.judge(numberedRows(10), { dailyBudget });
    assert.match(end.error.message, /Today's budget of 6 calls/);
    assert.deepEqual([summary.scored, summary.calls], [6, 2]);
    assert.equal((await bench.judge(numberedRows(6), { dailyBudget })).end.state, "complete");
    assert.equal(bench.server.requests.length, 6);
  });

  it("lets a suite lower the user's budget, and only a flag raise it", () => {
    const user = { budget: { calls: 10, cost: 5 } };
    const suite = { budget: { calls: 1000, cost: 1 } };
    const budgetOf = (overrides) =>
      resolveSettings({ user, suite, overrides }, MODES.pointwise).calls.budget;
    assert.deepEqual(budgetOf({}), { calls: 10, cost: 1 });
    assert.deepEqual(budgetOf({ budget: { calls: 50 } }), { calls: 50, cost: 1 });
  });

  it("estimates exactly the calls that a run then makes", async () => {
    await bench.judge(numberedRows(3));
    const rows = [...numberedRows(5), numberedRows(5)[4], { input: "No output" }];
    const suite = { judge: "openai-compatible:judge", baseUrl: bench.server.baseUrl, samples: 2 };
    const task = await prepare({ kind: "evaluate", ...bench.request(rows, suite) });
    const { calls, cost } = await task.estimate();
    assert.deepEqual([calls, cost], [7, undefined]);
    assert.equal((await bench.judge(rows, suite)).summary.calls, 7);
  });
});

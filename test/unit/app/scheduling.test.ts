import assert from "node:assert/strict";
import { textSource } from "../../../src/app/datasets/sources";
import { prepare } from "../../../src/app/prepare";
import { scores } from "../../harness/model-server";
import { jsonl } from "../../harness/scratch";
import { waitFor } from "../../harness/wait";
import { never, NO_KEYS, numberedRows, rowNumber, useJudge } from "../support/judging";

describe("scheduling", () => {
  const bench = useJudge();

  it("has all 10 calls of 5 rows × 2 samples in flight together", async () => {
    const { server } = bench;
    server.respond = async (request) => {
      await waitFor("all 10 calls", () => server.requests.length === 10);
      return scores(request, 8);
    };
    const { summary } = await bench.judge(numberedRows(5), { samples: 2 });
    assert.equal(server.maxInFlight, 10);
    assert.equal(summary.scored, 5);
  });

  it("shares one bound among rows and samples", async () => {
    const { server } = bench;
    server.respond = async (request) => {
      await waitFor("a full set of slots", () => server.maxInFlight >= 4);
      return scores(request, 8);
    };
    await bench.judge(numberedRows(10), { samples: 3, concurrency: 4 });
    assert.equal(server.maxInFlight, 4);
    assert.equal(server.requests.length, 30);
  });

  it("goes on past a slow row, and gives each row its own reply", async () => {
    const { server } = bench;
    server.respond = async (request) => {
      const row = rowNumber(request);
      if (row === 0) await waitFor("every other row", () => server.requests.length === 200);
      return scores(request, 1 + (row % 10));
    };
    const { records } = await bench.judge(numberedRows(200), { concurrency: 2 });
    assert.deepEqual(
      records.map(({ id, outcome }) => [id, Math.round(outcome.verdict.score * 9)]),
      numberedRows(200).map(({ id }, row) => [id, row % 10]),
    );
  });

  it("reads only a little ahead of the calls", async () => {
    const source = textSource("rows.jsonl", jsonl(numberedRows(1000)));
    const suite = { judge: "openai-compatible:m", baseUrl: bench.server.baseUrl, concurrency: 4 };
    const { workspace } = bench;
    const task = await prepare({ kind: "evaluate", source, suite, connection: NO_KEYS, workspace });
    const [plan] = task.plan;
    const { held } = plan;
    let read = 0;
    let finished = 0;
    let furthestAhead = 0;
    function* counted() {
      for (const entry of held) {
        furthestAhead = Math.max(furthestAhead, ++read - finished);
        yield entry;
      }
    }
    plan.held = counted();
    await task.start({ onEvent: ({ type }) => type === "row" && finished++ });
    assert.equal(finished, 1000);
    assert.ok(furthestAhead <= 16, `${furthestAhead} rows were open at once`);
  });

  it("cancels without waiting for hung calls, and keeps what finished", async () => {
    const { server } = bench;
    server.respond = (request) => (rowNumber(request) < 3 ? scores(request, 8) : never());
    const cancel = new AbortController();
    const rows = numberedRows(100);
    const run = await bench.start(rows, { concurrency: 4 }, { signal: cancel.signal });
    await waitFor("four hung calls", () => server.requests.length === 7);
    cancel.abort();

    assert.equal((await run.done).state, "cancelled");
    const { scored, errors, skipped } = run.view.overview().summary;
    assert.deepEqual({ scored, errors, skipped }, { scored: 3, errors: 0, skipped: 97 });
    assert.equal(server.requests.length, 7);

    server.respond = (request) => scores(request, 8);
    const { summary } = await bench.judge(rows);
    assert.deepEqual([summary.scored, summary.calls, summary.cachedCalls], [100, 97, 3]);
  });

  it("makes identical requests once", async () => {
    const row = { input: "Same?", output: "Same." };
    const { summary } = await bench.judge([row, row, row]);
    assert.equal(summary.scored, 3);
    assert.equal(bench.server.requests.length, 1);
  });
});

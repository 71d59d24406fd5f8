import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, rowNumber, useJudge } from "../support/judging";

const ROWS = 120;
const CONCURRENCY = 8;

const byRow = (request) => scores(request, 1 + (rowNumber(request) % 10));

/** All that does not depend on which run made the calls. */
function totals(stdout: string) {
  const { rows, summary } = JSON.parse(stdout);
  const { calls, cachedCalls, inputTokens, outputTokens, cost, durationMs, ...figures } = summary;
  return { rows, figures, replies: calls + cachedCalls };
}

describe("what was paid for", () => {
  const bench = useJudge();
  const folder = () => scratchFolder({ "rows.jsonl": jsonl(numberedRows(ROWS)) });
  function run(cwd: string, ...flags) {
    const judge = ["--judge", "openai-compatible:m", "--base-url", bench.server.baseUrl];
    return judgelens(
      ["run", "rows.jsonl", ...judge, "--concurrency", `${CONCURRENCY}`, "--json", ...flags],
      { cwd },
    );
  }

  for (const killAt of [1, 9, 57, ROWS]) {
    it(`survives kill -9 at call ${killAt}`, async () => {
      const { server } = bench;
      const cwd = folder();
      const doomed = run(cwd);
      server.respond = (request) => {
        if (server.requests.length === killAt) doomed.child.kill("SIGKILL");
        return byRow(request);
      };
      assert.notEqual((await doomed).code, 0);

      const resumed = await run(cwd);
      assert.ok(server.requests.length <= ROWS + CONCURRENCY, `${server.requests.length} calls`);
      assert.deepEqual(totals(resumed.stdout), totals((await run(folder())).stdout));
    });
  }

  it("is kept when a budget stops the command, which exits 1", async () => {
    const cwd = folder();
    const stopped = await run(cwd, "--budget", "cost=0.004", "--price", "2,10");
    assert.deepEqual([stopped.code, JSON.parse(stopped.stdout).summary.scored], [1, 10]);
    assert.match(stopped.stderr, /budget of \$0\.004 is spent/);
    assert.equal(JSON.parse((await run(cwd)).stdout).summary.calls, ROWS - 10);
  });

  // Only Linux has a device that is always full.
  (existsSync("/dev/full") ? it : it.skip)(
    "is unharmed by a full disk, which stops the run",
    async () => {
      const cwd = folder();
      await run(cwd, "--budget", "calls=3");
      const store = join(cwd, ".judgelens");
      const earlier = join(store, "runs", readdirSync(join(store, "runs"))[0]);
      const journal = readFileSync(earlier);

      const shards = join(store, "cache", "v1");
      const full = Array.from({ length: 256 }, (_, n) =>
        join(shards, `${n.toString(16).padStart(2, "0")}.jsonl`),
      ).filter((shard) => !existsSync(shard));
      for (const shard of full) symlinkSync("/dev/full", shard);
      const { code, stderr } = await run(cwd);
      assert.equal(code, 1);
      assert.match(stderr, /The disk is full/);
      assert.ok(bench.server.requests.length < ROWS / 2);
      assert.deepEqual(readFileSync(earlier), journal);

      for (const shard of full) rmSync(shard);
      writeFileSync(join(cwd, "rows.jsonl"), jsonl(numberedRows(3)));
      assert.equal(JSON.parse((await run(cwd)).stdout).summary.calls, 0);
    },
  );
});

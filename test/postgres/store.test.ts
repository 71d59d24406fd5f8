import assert from "node:assert/strict";
import { chooseBase } from "../../src/app/changes/choose-base";
import { RunCatalog } from "../../src/app/history/run-catalog";
import { openRun } from "../../src/app/history/stored-runs";
import { prepare } from "../../src/app/prepare";
import { teamOf } from "../../src/app/workspace/team";
import { Workspace } from "../../src/app/workspace/workspace";
import { FileCache, VectorCache } from "../../src/store/caches";
import { withJournal } from "../../src/store/journal-file";
import { journalPath } from "../../src/store/journal-paths";
import { scores } from "../harness/model-server";
import { newDatabase } from "../harness/postgres";
import { scratchFolder } from "../harness/scratch";
import { numberedRows, useJudge } from "../unit/support/judging";

/** Each gives what two people would pass as `--store`. */
const STORES = {
  "a folder": async () => scratchFolder(),
  PostgreSQL: async () => (await newDatabase()).url,
  "PostgreSQL through PgBouncer": async () => (await newDatabase()).pooledUrl,
};

const AWKWARD = "nul \0, lone \ud83d, whole 😀, '; \\x00 \u2028";
const ALL_ROWS = { sort: "line", filter: "all", search: "" } as const;

for (const [kind, newStore] of Object.entries(STORES)) {
  describe(`a store in ${kind}`, () => {
    const bench = useJudge();
    let store: string;
    let ana: Workspace;
    let ben: Workspace;
    beforeEach(async () => {
      store = await newStore();
      [ana, ben] = [0, 1].map(() => new Workspace(scratchFolder(), store));
    });

    const judge = (workspace, rows = numberedRows(3), options = {}) =>
      bench.judge(rows, {}, { workspace, ...options });
    const listed = async (workspace) =>
      (await new RunCatalog(workspace).list()).map(({ runId, name, pinned }) => [
        runId,
        name,
        pinned,
      ]);

    it("shows one person's run and another's re-judge to both, whatever the text", async () => {
      bench.server.respond = (request) => scores(request, 8, AWKWARD);
      const rows = [...numberedRows(2), { id: "odd", input: AWKWARD, output: "x".repeat(600_000) }];
      const { view } = await judge(ana, rows);
      const { runId } = view.header;
      const theirs = await openRun(ben, runId);
      assert.deepEqual(theirs.overview().summary, view.overview().summary);
      const detail = await theirs.detail("odd");
      assert.deepEqual(detail, await view.detail("odd"));
      assert.ok(JSON.stringify(detail).includes(JSON.stringify(AWKWARD)));
      const served = (await judge(ben, rows)).outcomes[2].verdict;
      assert.equal(bench.server.requests.length, 3);
      assert.ok(JSON.stringify(served).includes(JSON.stringify(AWKWARD)));

      bench.server.respond = (request) => scores(request, 1);
      await judge(ben, rows.slice(0, 1), { amend: { run: theirs }, cache: "fresh" });
      const reopened = await openRun(ana, runId);
      assert.deepEqual(await reopened.list(ALL_ROWS), await theirs.list(ALL_ROWS));
      assert.ok(reopened.overview().summary.score < view.overview().summary.score);
    });

    it("gives a teammate the whole of a run that refers to one that is then deleted", async () => {
      const rows = numberedRows(40);
      const [first, second] = [await judge(ana, rows), await judge(ana, rows)];
      const { runId } = second.view.header;
      const sources = withJournal(journalPath(ana.store, { runId }), (one) => one.sources);
      assert.deepEqual([...sources.keys()], [first.view.header.runId]);

      await new RunCatalog(ben).delete(first.view.header.runId);
      for (const workspace of [ben, ana]) {
        const view = await openRun(workspace, runId);
        assert.equal(view.overview().summary.scored, 40);
        const { records } = await view.detail("r39");
        assert.deepEqual(
          JSON.parse(JSON.stringify(records)),
          JSON.parse(JSON.stringify([second.records[39]])),
        );
        assert.equal((await listed(workspace)).length, 1);
      }
    });

    it("buys a reply once, says so in the estimate, and keeps serving the first", async () => {
      await judge(ana);
      bench.server.respond = (request) => scores(request, 1);
      await judge(ana, numberedRows(3), { cache: "fresh" });

      const newcomer = new Workspace(scratchFolder(), store);
      const request = { ...bench.request(numberedRows(5)), workspace: newcomer };
      const task = await prepare({ kind: "evaluate", ...request });
      assert.equal((await task.estimate()).calls, 2);

      const { outcomes } = await judge(ben, numberedRows(5));
      assert.equal(bench.server.requests.length, 3 + 3 + 2);
      assert.deepEqual(
        outcomes.map(({ verdict }) => verdict.pass),
        [true, true, true, false, false],
      );
    });

    it("shares an output's latency and cost", async () => {
      bench.server.respond = (request) =>
        request.body.model === "judge" ? scores(request, 8) : "So.";
      const model = "openai-compatible:writer";
      const suite = {
        target: { model, baseUrl: bench.server.baseUrl },
        prices: { [model]: { input: 2, output: 10 } },
      };
      const run = (workspace, more = {}) =>
        bench.judge([{ input: "Why?" }], { ...suite, ...more }, { workspace, place: {} });
      const hers = (await run(ana)).summary;
      // With no price of his own, his cost can only be the stored one.
      const his = (await run(ben, { prices: {} })).summary;
      assert.deepEqual([hers.calls, his.calls, his.targetLatencyMs?.rows], [2, 0, 1]);
      assert.deepEqual(his.targetLatencyMs, hers.targetLatencyMs);
      // The server counts 100 tokens in and 20 out.
      assert.equal(his.targetCost?.mean.toFixed(6), "0.000400");
    });

    it("shares a reply's calls, thinking and signatures", async () => {
      const [hers, his] = [ana, ben].map((one) => new FileCache(one.store, teamOf(one)));
      const toolCalls = [{ id: "t1", name: "find", arguments: '{"n": 1.0}' }];
      const resend = { blocks: [{ type: "thinking", thinking: AWKWARD, signature: "c2ln" }] };
      const attempts = [{ judge: "anthropic:m", reply: "", toolCalls, thinking: AWKWARD, resend }];
      hers.put("cd34", { attempts, at: new Date().toISOString() });
      await judge(ana);
      await his.fetch(["cd34"]);
      assert.deepEqual([...his.get("cd34")][0].attempts, attempts);
      for (const cache of [hers, his]) cache.close();
    });

    it("shares embeddings", async () => {
      const [hers, his] = [ana, ben].map((one) => new VectorCache(one.store, teamOf(one)));
      hers.put("ab12", Float32Array.of(0.5, -2));
      await judge(ana);
      await his.fetch(["ab12"]);
      assert.deepEqual(his.get("ab12"), Float32Array.of(0.5, -2));
      for (const cache of [hers, his]) cache.close();
    });

    it("shares names, pins, bases and deletions", async () => {
      const runs = [];
      for (const count of [1, 2, 3]) runs.push((await judge(ana, numberedRows(count))).view.header);
      const [first, second, third] = runs.map(({ runId }) => runId);
      const [hers, his] = [ana, ben].map((workspace) => new RunCatalog(workspace));
      assert.equal((await chooseBase(ben, runs[2])).view.header.runId, second);

      await his.name(first, "launch 😀");
      await hers.pin(second);
      await his.pin("launch 😀");
      assert.equal((await chooseBase(ana, runs[2])).view.header.runId, first);
      await his.delete(second);
      assert.deepEqual(await listed(ana), [
        [third, undefined, false],
        [first, "launch 😀", true],
      ]);

      await hers.unpin(first);
      await hers.name(first, "");
      await his.prune(await his.planPrune({ keep: 1 }));
      for (const one of [ana, ben])
        assert.deepEqual(await listed(one), [[third, undefined, false]]);
    });
  });
}

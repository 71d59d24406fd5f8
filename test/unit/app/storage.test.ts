import assert from "node:assert/strict";
import { appendFileSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openRun, recentRuns } from "../../../src/app/history/stored-runs";
import { scores } from "../../harness/model-server";
import { inTurn, numberedRows, rowNumber, useJudge } from "../support/judging";

const gives = (score) => (request) => scores(request, score);
const only =
  (wanted) =>
  ({ id }) =>
    id === wanted;

describe("the cache and the journals", () => {
  const bench = useJudge();
  const journalOf = (view) => join(bench.workspace.store, "runs", `${view.header.runId}.jsonl`);
  const rejudge = (rows, id, view, suite = {}) =>
    bench.judge(rows, suite, { select: only(id), cache: "fresh", amend: { run: view } });

  it("makes no call the second time, and judges only an edited row the third", async () => {
    const rows = numberedRows(6);
    const first = await bench.judge(rows);
    const second = await bench.judge(rows);
    assert.deepEqual(second.outcomes, first.outcomes);
    assert.deepEqual([second.summary.calls, second.summary.cachedCalls], [0, 6]);

    rows[4].output = "Changed.";
    await bench.judge(rows.toReversed());
    assert.deepEqual(bench.server.requests.slice(6).map(rowNumber), [4]);
  });

  it("caches each sample by itself", async () => {
    bench.server.respond = inTurn(gives(1), gives(10), gives(1), gives(10));
    await bench.judge(numberedRows(1), { samples: 3, concurrency: 1 });
    const { verdict, summary } = await bench.judge(numberedRows(1), { samples: 4 });
    assert.deepEqual(verdict.samples.scores, [0, 1, 0, 1]);
    assert.equal(summary.calls, 1);
  });

  it("calls again for another model, address, parameter, criterion or instruction", async () => {
    await bench.judge(numberedRows(1));
    for (const suite of [
      { judge: "openai-compatible:other" },
      { baseUrl: bench.server.baseUrl.replace("/v1", "/other/v1") },
      { judge: { model: "openai-compatible:judge", params: { temperature: 0 } } },
      { criteria: ["tone"] },
      { instructions: "Be strict." },
    ]) {
      const { summary } = await bench.judge(numberedRows(1), suite);
      assert.equal(summary.calls, 1, JSON.stringify(suite));
    }
  });

  it("neither reads nor writes the cache when it is off", async () => {
    const calls = [];
    for (const cache of ["off", "use", "off"]) {
      calls.push((await bench.judge(numberedRows(1), {}, { cache })).summary.calls);
    }
    assert.deepEqual(calls, [1, 1, 1]);
  });

  it("draws a fresh verdict on a re-judge, flags the flip, and caches only the first", async () => {
    const rows = numberedRows(3);
    bench.server.respond = gives(10);
    const { view } = await bench.judge(rows);
    bench.server.respond = gives(1);
    await rejudge(rows, "r1", view);
    assert.deepEqual(bench.server.requests.slice(3).map(rowNumber), [1]);

    for (const shown of [view, await openRun(bench.workspace, view.header.runId)]) {
      const { summary, records } = await shown.detail("r1");
      assert.deepEqual([summary.score, summary.draws, summary.flipped], [0, 2, true]);
      assert.deepEqual(
        records.map(({ outcome }) => outcome.verdict.score),
        [0, 1],
      );
      assert.equal(shown.overview().rejudged, 1);
    }
    assert.equal((await bench.judge(rows)).summary.score, 1);
  });

  it("sees no flip when the row was edited, and mixes in no other criteria", async () => {
    const rows = numberedRows(2);
    const { view } = await bench.judge(rows);
    bench.server.respond = gives(1);
    rows[0].output = "Worse.";
    await rejudge(rows, "r0", view);
    assert.deepEqual([view.row("r0").score, view.row("r0").flipped], [0, false]);

    const other = await rejudge(rows, "r1", view, { criteria: ["tone"] });
    assert.notEqual(other.view, view);
    assert.equal(view.row("r1").draws, 1);
  });

  it("does not count a cached verdict as a second one", async () => {
    const { view } = await bench.judge(numberedRows(2));
    await bench.judge(numberedRows(2), {}, { select: only("r0"), amend: { run: view } });
    assert.deepEqual([view.row("r0").draws, view.overview().rejudged], [1, 0]);
  });

  it("counts a row once when an edit has changed its identity", async () => {
    const rows = numberedRows(2).map(({ input, output }) => ({ input, output }));
    const { view, records } = await bench.judge(rows);
    bench.server.respond = gives(10);
    rows[0].input = "Reworded?";
    const select = ({ line }) => line === 1;
    await bench.judge(rows, {}, { select, amend: { run: view, formerId: () => records[0].id } });
    for (const shown of [view, await openRun(bench.workspace, view.header.runId)]) {
      const listed = await shown.list({ sort: "line", filter: "all", search: "" });
      assert.deepEqual(
        listed.map(({ preview }) => preview),
        ["Reworded?", "Question 1?"],
      );
    }
  });

  it("opens a stored run whole, with the exact request and the raw reply", async () => {
    const { view } = await bench.judge(numberedRows(3), { concurrency: 1 });
    const stored = await openRun(bench.workspace, view.header.runId);
    assert.deepEqual(stored.overview().summary, view.overview().summary);

    const [{ request, answers }] = (await stored.detail("r2")).records[0].exchanges;
    const sent = bench.server.requests[2];
    assert.deepEqual(request.messages, sent.body.messages);
    assert.deepEqual(request.schema, sent.body.response_format.json_schema.schema);
    assert.equal(answers[0].attempts[0].reply, scores(sent, 8));
  });

  it("sorts, filters and searches a run", async () => {
    const marks = [9, 2, undefined, 5];
    bench.server.respond = (request) => {
      const mark = marks[rowNumber(request)];
      return mark ? scores(request, mark, `Mark ${mark} of ten`) : { status: 400 };
    };
    const { view } = await bench.judge(numberedRows(4));
    const ids = async (query) =>
      (await view.list({ sort: "line", filter: "all", search: "", ...query })).map(({ id }) => id);
    assert.deepEqual(await ids({ sort: "worst" }), ["r1", "r3", "r2", "r0"]);
    assert.deepEqual(await ids({ filter: "failed" }), ["r1", "r3"]);
    assert.deepEqual(await ids({ search: "MARK 5" }), ["r3"]);
    assert.deepEqual(await ids({ search: "answer 2" }), ["r2"]);
  });

  it("opens a journal whose last line is torn", async () => {
    const { view } = await bench.judge(numberedRows(3));
    const bytes = readFileSync(journalOf(view));
    truncateSync(journalOf(view), bytes.lastIndexOf('{"type":"end"') - 20);
    const { state, summary } = (await openRun(bench.workspace, view.header.runId)).overview();
    assert.deepEqual([state, summary.scored, summary.skipped], ["unfinished", 2, 1]);
  });

  it("loses no later reply to a torn line in the cache", async () => {
    await bench.judge(numberedRows(1));
    const folder = join(bench.workspace.store, "cache", "v1");
    const shard = join(folder, readdirSync(folder)[0]);
    const entry = readFileSync(shard, "utf8");
    writeFileSync(shard, entry.slice(0, -20));
    assert.equal((await bench.judge(numberedRows(1))).summary.calls, 1);
    appendFileSync(shard, '{"key":"');
    assert.equal((await bench.judge(numberedRows(1))).summary.calls, 0);
  });

  it("buys a reply again only once when the cached one is no longer valid", async () => {
    await bench.judge(numberedRows(1));
    const folder = join(bench.workspace.store, "cache", "v1");
    const shard = join(folder, readdirSync(folder)[0]);
    writeFileSync(shard, readFileSync(shard, "utf8").replace(":8}", ":88}"));
    assert.equal((await bench.judge(numberedRows(1))).summary.calls, 1);
    assert.equal((await bench.judge(numberedRows(1))).summary.calls, 0);
  });

  it("refuses a journal of a later format, and tells it from a damaged one", async () => {
    const { view } = await bench.judge(numberedRows(1));
    const text = readFileSync(journalOf(view), "utf8");
    writeFileSync(journalOf(view), text.replace('"format":1', '"format":3'));
    await assert.rejects(openRun(bench.workspace, view.header.runId), /newer JudgeLens/);
    for (const format of ['"x"', "0", "1.5", "null"]) {
      writeFileSync(journalOf(view), text.replace('"format":1', `"format":${format}`));
      await assert.rejects(openRun(bench.workspace, view.header.runId), /is damaged/);
    }
  });

  it("finds a dataset's runs back to the last whole one", async () => {
    await bench.judge(numberedRows(3));
    const whole = await bench.judge(numberedRows(3));
    const part = await bench.judge(numberedRows(3), {}, { select: only("r1") });
    const found = await recentRuns(bench.workspace, "rows.jsonl");
    assert.deepEqual(
      found.map(({ header }) => header.runId),
      [part.view.header.runId, whole.view.header.runId],
    );
    assert.deepEqual(await recentRuns(bench.workspace, "other.jsonl"), []);
  });
});

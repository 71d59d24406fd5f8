import assert from "node:assert/strict";
import { scores } from "../../harness/model-server";
import { waitFor } from "../../harness/wait";
import { inTurn, never, numberedRows, rowNumber, useJudge } from "../support/judging";

const eight = (request) => scores(request, 8);
const refusal = (seconds) => ({ status: 429, headers: { "retry-after": `${seconds}` }, body: {} });

describe("the shared limiter", () => {
  const bench = useJudge();

  /** Holds every call until the returned function is called. */
  function holdCalls() {
    let open;
    const opened = new Promise((resolve) => (open = resolve));
    bench.server.respond = (request) => opened.then(() => eight(request));
    return open;
  }

  it("bounds two runs together, and lets a re-judge go ahead of the queue", async () => {
    const { server } = bench;
    const open = holdCalls();
    const rows = numberedRows(21);
    const part = (from, to) => ({ select: ({ line }) => line > from && line <= to });
    const runs = [await bench.start(rows, { concurrency: 1 }, part(0, 10))];
    await waitFor("the first call", () => server.requests.length === 1);
    runs.push(await bench.start(rows, { concurrency: 1 }, part(10, 20)));
    runs.push(await bench.start(rows, { concurrency: 1 }, { ...part(20, 21), urgent: true }));
    await new Promise(setImmediate);
    open();
    await Promise.all(runs.map(({ done }) => done));
    assert.deepEqual(server.requests.slice(0, 3).map(rowNumber), [0, 20, 10]);
    assert.equal(server.maxInFlight, 1);
  });

  it("makes a call once that two runs need at the same time", async () => {
    const open = holdCalls();
    const runs = [await bench.start(numberedRows(30)), await bench.start(numberedRows(30))];
    await waitFor("a full set of slots", () => bench.server.requests.length >= 16);
    open();
    await Promise.all(runs.map(({ done }) => done));
    assert.deepEqual(
      runs.map(({ view }) => view.overview().summary.scored),
      [30, 30],
    );
    assert.equal(bench.server.requests.length, 30);
  });

  it("holds back every run after a wait hint, and can be cancelled meanwhile", async () => {
    bench.server.respond = inTurn(refusal(100));
    const cancel = new AbortController();
    const first = await bench.start(numberedRows(1), {}, { signal: cancel.signal });
    await waitFor("the pause", () => first.pauseMs() > 0);
    const second = await bench.start(numberedRows(5), {}, { signal: cancel.signal, cache: "off" });
    await new Promise(setImmediate);
    assert.ok(second.pauseMs() > 0);
    cancel.abort();
    await Promise.all([first.done, second.done]);
    assert.deepEqual([second.view.overview().summary.calls, bench.server.requests.length], [0, 1]);
  });

  it("does not charge a row's retries for refusals while others are served", async () => {
    bench.server.respond = inTurn(eight, refusal(0), refusal(0), refusal(0), eight);
    const { summary } = await bench.judge(numberedRows(2), { retries: 1, concurrency: 1 });
    assert.equal(summary.scored, 2);
  });

  it("makes one request with zero retries", async () => {
    bench.server.respond = () => refusal(0);
    const { error } = await bench.judge(numberedRows(1), { retries: 0 });
    assert.deepEqual([error.code, bench.server.requests.length], ["rate-limit", 1]);
  });

  it("stops at a spent quota, keeps the calls in flight, and resumes", async () => {
    const { server } = bench;
    server.respond = async (request) => {
      if (rowNumber(request) === 3) return refusal(50_000);
      await waitFor("the stop", () => run.view.row("r3"));
      return eight(request);
    };
    const run = await bench.start(numberedRows(10), { concurrency: 4 });
    const { state, error } = await run.done;
    assert.deepEqual(
      [state, error.code, run.view.overview().summary.scored],
      ["stopped", "quota", 3],
    );

    server.respond = eight;
    assert.equal((await bench.judge(numberedRows(10))).summary.calls, 7);
  });

  it("stops for a server that hangs, with one message, and resumes", async () => {
    const { server } = bench;
    server.respond = never;
    const { end, summary } = await bench.judge(numberedRows(10), { timeoutSeconds: 0.1 });
    assert.deepEqual([end.state, end.error.code, summary.errors], ["stopped", "timeout", 0]);
    assert.ok(server.requests.length <= 20, `${server.requests.length} requests`);

    server.respond = eight;
    assert.equal((await bench.judge(numberedRows(10))).summary.scored, 10);
  });

  it("stops a run in which every call is rejected", async () => {
    bench.server.respond = () => ({ status: 422, body: { error: "No." } });
    const { end } = await bench.judge(numberedRows(1000));
    assert.match(end.error.message, /100 calls in a row failed/);
    assert.ok(bench.server.requests.length < 120);
  });

  it("stops paying for replies that are all cut off, even after good ones", async () => {
    const cutOff = { body: { choices: [{ message: { content: "{" }, finish_reason: "length" }] } };
    bench.server.respond = (request) => (rowNumber(request) < 5 ? eight(request) : cutOff);
    const { end } = await bench.judge(numberedRows(600), { concurrency: 1 });
    assert.deepEqual([end.error.code, bench.server.requests.length], ["cut-off", 35]);
  });

  it("goes on past any number of rows that are too long", async () => {
    bench.server.respond = (request) =>
      rowNumber(request) < 130 ? { status: 413 } : eight(request);
    const { summary } = await bench.judge(numberedRows(200));
    assert.deepEqual([summary.errors, summary.scored], [130, 70]);
  });

  it("calls only the rows in error when they are retried", async () => {
    bench.server.respond = (request) =>
      rowNumber(request) === 1 ? { status: 500 } : eight(request);
    const { view } = await bench.judge(numberedRows(3), { retries: 0 });
    bench.server.respond = eight;
    const { summary } = await bench.judge(numberedRows(3));
    assert.deepEqual([view.overview().summary.errors, summary.scored], [1, 3]);
    assert.deepEqual(bench.server.requests.slice(3).map(rowNumber), [1]);
  });
});

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { openRun } from "../../../src/app/history/stored-runs";
import { connectModels } from "../../../src/app/models/connect-models";
import { planRuns } from "../../../src/app/plan/plan";
import { prepare } from "../../../src/app/prepare";
import { openSession } from "../../../src/app/run/session";
import { approveCost } from "../../../src/app/run/task";
import { journalPath } from "../../../src/store/journal-paths";
import { scores } from "../../harness/model-server";
import { inTurn, NO_KEYS, numberedRows, rowNumber, useJudge } from "../support/judging";

describe("a task", () => {
  const bench = useJudge();
  const evaluation = (rows, suite = {}, more = {}) =>
    prepare({ kind: "evaluate", ...bench.request(rows, suite), ...more });

  it("reports its start, each row, its progress and its end in one stream", async () => {
    bench.server.respond = (request) =>
      rowNumber(request) === 1 ? { status: 400 } : scores(request, 8);
    const seen = [];
    const task = await evaluation(numberedRows(2), { concurrency: 1 });
    await task.start({
      onEvent({ type, progress, record, end }) {
        const detail = record?.outcome.status ?? end?.state;
        seen.push(
          progress
            ? `${progress.done}/${progress.total}, ${progress.errors}`
            : [type, detail].join(" ").trim(),
        );
      },
    });
    assert.deepEqual(seen, [
      "start",
      "0/2, 0",
      "row scored",
      "1/2, 0",
      "row error",
      "2/2, 1",
      "end complete",
    ]);
  });

  it("has a row in its journal before any other subscriber hears of it", async () => {
    const read = [];
    const task = await evaluation(numberedRows(3));
    await task.start({
      onEvent({ type, run, record }) {
        if (type === "row")
          read.push(
            readFileSync(journalPath(bench.workspace.store, run.view.header), "utf8").includes(
              `"id":"${record.id}"`,
            ),
          );
      },
    });
    assert.deepEqual(read, [true, true, true]);
  });

  it("stops when a subscriber fails, and keeps what was paid for", async () => {
    const task = await evaluation(numberedRows(40), { concurrency: 1 });
    const [{ view, end }] = await task.start({
      onEvent({ type }) {
        if (type === "row") throw new Error("The screen is gone.");
      },
    });
    assert.deepEqual(
      [end.state, end.error],
      ["stopped", { code: "internal", message: "The screen is gone." }],
    );
    const stored = await openRun(bench.workspace, view.header.runId);
    assert.equal(stored.overview().summary.scored, bench.server.requests.length);
    assert.ok(bench.server.requests.length < 40);
  });

  it("calls nothing and stores nothing before it starts", async () => {
    const task = await evaluation(numberedRows(3), { samples: 2 });
    assert.equal((await task.estimate()).calls, 6);
    assert.equal(bench.server.requests.length, 0);
    for (const folder of ["runs", "spending"])
      assert.equal(existsSync(join(bench.workspace.store, folder)), false);
  });

  it("estimates the calls of a fresh verdict, which the cache cannot give", async () => {
    await bench.judge(numberedRows(2));
    const calls = async (cache) =>
      (await (await evaluation(numberedRows(2), {}, { cache })).estimate()).calls;
    assert.deepEqual([await calls("use"), await calls("fresh"), await calls("off")], [0, 2, 2]);
  });

  it("estimates every vote that a rubric may need, and none once it is settled", async () => {
    const suite = { rubric: [{ id: "kind", text: "Is kind" }], samples: 5, stopWhenSettled: true };
    bench.server.respond = () =>
      JSON.stringify({ statements: [{ id: "kind", reason: "It is.", met: true }] });
    const task = await evaluation(numberedRows(2), suite);
    assert.equal((await task.estimate()).calls, 10);
    await task.start();
    assert.equal(bench.server.requests.length, 6);
    assert.equal((await task.estimate()).calls, 0);
  });

  it("asks about its cost only above the limit", async () => {
    const task = await evaluation(numberedRows(3));
    const asked = [];
    const refuse = async ({ calls }) => !asked.push(calls);
    assert.deepEqual(
      [await approveCost(task, 3, refuse), await approveCost(task, 2, refuse)],
      [true, false],
    );
    assert.deepEqual(asked, [3]);
  });
});

describe("a session", () => {
  const bench = useJudge();
  const format = {
    schema: { type: "object" },
    validator: z.object({ city: z.string("is missing") }),
  };
  const request = { messages: [{ role: "user", content: "Name a city." }], schema: format.schema };

  async function ask(suite = {}) {
    const [plan] = await planRuns(
      bench.request(numberedRows(1), { target: "openai-compatible:writer", ...suite }),
      {},
    );
    const models = await connectModels(plan, NO_KEYS);
    const session = openSession({ plan, models }, { workspace: bench.workspace });
    const { result, answer } = await session
      .ask("target", request, format)
      .finally(() => session.close());
    return { result, answer, fault: session.cancellation.fault };
  }

  it("asks any role for a reply of any shape, with a repair and the cache, and leaves no run", async () => {
    bench.server.respond = inTurn("{}", '{"city":"Oslo"}');
    const [first, second] = [await ask(), await ask()];
    assert.deepEqual(first.result, { kind: "reply", reply: { city: "Oslo" } });
    assert.deepEqual([second.result, second.answer.cached], [first.result, true]);
    assert.deepEqual(
      bench.server.requests.map(({ body }) => body.model),
      ["writer", "writer"],
    );
    assert.equal(readdirSync(bench.workspace.store).includes("runs"), false);
  });

  it("blames the role that failed, and counts its calls against the day's budget", async () => {
    bench.server.respond = () => "{}";
    const suite = { dailyBudget: { calls: 2 } };
    const { error } = (await ask(suite)).result;
    assert.equal(error.code, "target-invalid-reply");
    assert.doesNotMatch(error.message, /judge/);
    assert.equal((await ask(suite)).fault.code, "daily-budget");
    assert.equal(bench.server.requests.length, 2);
  });
});

import assert from "node:assert/strict";
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { compareRuns, directTransport, RunCatalog, type Transport } from "../../../src/app";
import { exportRun } from "../../../src/app/reports/export";
import { Workspace } from "../../../src/app/workspace/workspace";
import { describeRun } from "../../../src/cli/commands/runs/output";
import { rowJson } from "../../../src/core/export/result-json";
import { amountOf } from "../../../src/core/stats/amount";
import { momentsOf } from "../../../src/core/stats/interval";
import { comparisonModel } from "../../../src/core/view-models/comparison";
import { runModel } from "../../../src/core/view-models/run";
import { fetchTransport } from "../../../src/extension/models/transport";
import { expanded } from "../../../src/store/short-reply";
import { calling, scores } from "../../harness/model-server";
import { useProjects } from "./support";

const ROWS = ["a", "b", "c"].map((id) => ({ id, input: `Question ${id}?` }));
const MINUTE = 60_000;
/** The server counts 100 tokens in and 20 out, so a call costs $0.0004. */
const prices = (input = 2) => ({ "openai-compatible:writer": { input, output: 10 } });

describe("the target's latency and cost", () => {
  const bench = useProjects();
  // The server moves the clock on in place of waiting, by far more than any real delay.
  const realNow = performance.now.bind(performance);
  let skipped = 0;
  before(() => (performance.now = () => realNow() + skipped));
  after(() => delete (performance as Partial<Performance>).now);
  const minutes = (ms: number | undefined) => ms && Math.floor(ms / MINUTE);

  function project(suite = {}, reply: (step: number) => unknown = () => "So.") {
    bench.server.respond = (request) => {
      if (request.body.model === "judge") return scores(request, 10);
      skipped += MINUTE;
      const step = request.body.messages.filter(({ role }) => role === "assistant").length;
      return reply(step) as string;
    };
    const target = { model: "openai-compatible:writer", baseUrl: bench.server.baseUrl };
    return bench.project({ target, concurrency: 1, prices: prices(), ...suite }, {}, ROWS);
  }

  function edit(path: string, change: (text: string) => string) {
    writeFileSync(path, change(readFileSync(path, "utf8")));
  }

  it("leave out the queue and a failed attempt", async () => {
    let calls = 0;
    const refusal = { status: 503, headers: { "retry-after-ms": "1" } };
    const { run, cwd } = project({}, () => (calls++ === 0 ? refusal : "So."));
    const { records, targetLatencyMs, targetCost } = await run();
    assert.equal(calls, 4);
    assert.deepEqual(
      records.map((record) => minutes(rowJson(record).targetLatencyMs as number)),
      [1, 1, 1],
    );
    assert.equal(targetCost?.mean.toFixed(6), "0.000400");

    const [entry] = await new RunCatalog(new Workspace(cwd)).list();
    assert.equal(entry.targetLatencyMs?.mean, targetLatencyMs?.mean);
    // Three calls of a minute to the target, and three of no time to the judge.
    assert.equal(minutes(2 * entry.latencyMs), 1);
  });

  for (const [name, send] of Object.entries({ directTransport, fetchTransport })) {
    it(`leave out our own work before and after ${name}`, async () => {
      const transport: Transport = async (request) => {
        skipped += MINUTE;
        return send(request).finally(() => (skipped += MINUTE));
      };
      const connection = { key: async () => undefined, transport };
      const { targetLatencyMs } = await project().run({ connection });
      assert.deepEqual([minutes(targetLatencyMs?.mean), targetLatencyMs?.rows], [1, 3]);
    });
  }

  it("leave out all that comes before the connection is open", async () => {
    let connections = 0;
    const open = () => (connections++, (skipped += 3 * MINUTE));
    subscribe("undici:client:connected", open);
    const { targetLatencyMs } = await project()
      .run()
      .finally(() => unsubscribe("undici:client:connected", open));
    assert.ok(connections > 0);
    assert.equal(minutes(targetLatencyMs?.mean), 1);
  });

  it("are in runs show, and in a CSV export", async () => {
    const { run, cwd } = project();
    const { view } = await run();
    const [entry] = await new RunCatalog(new Workspace(cwd)).list();
    assert.match(
      describeRun(entry, view.header).join("\n"),
      /^Target took +1 ?m.* an output, \$0\.40 per 1,000 outputs$/m,
    );

    await exportRun(view, join(cwd, "out.csv"));
    const [head, ...rows] = readFileSync(join(cwd, "out.csv"), "utf8").trimEnd().split("\r\n");
    assert.match(head, /,"notes","error","targetLatencyMs","targetCost","reason","shownScore",/);
    const fromEnd = head.split(",").indexOf('"targetLatencyMs"') - head.split(",").length;
    const figures = rows.map((row) => row.split(",").slice(fromEnd).map(Number));
    assert.deepEqual(
      figures.map(([latency, cost]) => [minutes(latency), cost.toFixed(6)]),
      ROWS.map(() => [1, "0.000400"]),
    );
  });

  it("add up an output's steps, and average a row's repeats", async () => {
    const tools = {
      tools: [{ name: "stock", description: "Counts copies." }],
      toolResults: { stock: 2 },
      repeats: 2,
    };
    const { targetLatencyMs, targetCost } = await project(tools, (step) =>
      step === 0 ? calling([["stock"]]) : "Two.",
    ).run();
    assert.deepEqual([minutes(targetLatencyMs?.mean), targetLatencyMs?.rows], [2, 3]);
    assert.equal(targetCost, undefined, "the server counts no tokens for the first step");
  });

  it("stay with cached outputs, which spend nothing and follow today's price", async () => {
    const { run, cwd } = project();
    const first = await run();
    edit(join(cwd, "a.judge.yaml"), (text) =>
      JSON.stringify({ ...JSON.parse(text), prices: prices(4), budget: { calls: 1 } }),
    );
    const again = await run();
    assert.deepEqual([again.scored, again.calls, again.cost], [3, 0, 0]);
    assert.deepEqual(again.targetLatencyMs, first.targetLatencyMs);
    assert.match(runModel(again.view.overview()).target.line, /, \$0\.60 per 1,000 outputs$/);

    const { target } = comparisonModel(
      compareRuns(first.view, again.view),
      again.view.header.settings,
    );
    assert.deepEqual(
      target.map(({ name, delta }) => [name, delta]),
      [
        ["Target latency", "0 ms"],
        ["Target cost per 1,000", "+$0.20"],
      ],
    );
    assert.equal(target[1].move, "$0.40 → $0.60");
  });

  it("have no latency for a cache line that has none, which still serves", async () => {
    const { run, cwd } = project();
    await run();
    const withoutLatency = (line: string) =>
      JSON.stringify(expanded(JSON.parse(line))).replace(/,"latencyMs":\d+/g, "");
    const cache = join(cwd, ".judgelens", "cache");
    for (const name of readdirSync(cache, { recursive: true, encoding: "utf8" })) {
      if (name.endsWith(".jsonl"))
        edit(join(cache, name), (text) => text.replace(/^.+$/gm, withoutLatency));
    }
    const { calls, scored, targetLatencyMs, view } = await run();
    assert.deepEqual([calls, scored, targetLatencyMs], [0, 3, undefined]);
    assert.equal(
      runModel(view.overview()).target?.line,
      "Target: latency unknown, $0.40 per 1,000 outputs",
    );
  });

  it("have the t interval", () => {
    // The mean is 3 and the standard error √0.5. Tables give t = 2.776 for 4 degrees of freedom.
    const { interval } = amountOf(momentsOf([1, 2, 3, 4, 5]));
    assert.deepEqual(
      interval.map((end) => end.toFixed(2)),
      ["1.04", "4.96"],
    );
  });
});

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { planGate } from "../../../src/app/gate/plan-gate";
import {
  connectGate,
  estimateGate,
  gateStoredRun,
  startGate,
} from "../../../src/app/gate/run-gate";
import { startBaseline } from "../../../src/app/gate/set-baseline";
import { openRun } from "../../../src/app/history/stored-runs";
import { connectRun } from "../../../src/app/models/connect-run";
import { Workspace } from "../../../src/app/workspace/workspace";
import type { Suite } from "../../../src/core/suite/schema";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { useJudge } from "../support/judging";

const connection = { key: () => Promise.resolve(undefined) };
const rows = (output: string) =>
  jsonl(
    Array.from({ length: 8 }, (_, n) => ({
      input: `Where is ${n}?`,
      output,
      reference: "Up north",
    })),
  );

describe("a gate's use cases", () => {
  const bench = useJudge();

  function project(given: Suite, files = {}) {
    const root = scratchFolder({ "rows.jsonl": rows("Up north"), ...files });
    const path = join(root, "rows.jsonl");
    const suite = {
      judge: "openai-compatible:m",
      baseUrl: bench.server.baseUrl,
      retries: 0,
      ...given,
    };
    const source = { ...fileSource(path), path };
    const workspace = new Workspace(root);
    const plan = () => planGate({ source, suite }, { suitePath: join(root, "rows.judge.yaml") });
    return {
      path,
      source,
      suite,
      workspace,
      connect: async () => connectGate(await plan(), connection),
      async baseline() {
        const planned = await plan();
        const models = await connectRun(planned.plan, connection);
        return startBaseline(planned, { workspace, ...models }).done;
      },
    };
  }

  it("estimates the calls that all four stages make", async () => {
    const { connect, workspace } = project(
      {
        prompt: "new.md",
        target: "openai-compatible:writer",
        gate: { floors: { score: 2 }, tournament: { prompt: "old.md" } },
      },
      { "new.md": "New: {{input}}", "old.md": "Old: {{input}}" },
    );
    const judge = bench.server.respond;
    bench.server.respond = (request) =>
      request.body.model === "writer" ? request.text : judge(request);
    const gate = await connect();
    const estimate = await estimateGate(gate, workspace);
    assert.equal((await startGate(gate, { workspace }).done).passed, true);
    assert.deepEqual([estimate?.calls, bench.server.requests.length], [40, 40]);
  });

  it("stops at similarity that fell or could not be measured, and asks no judge", async () => {
    const { server } = bench;
    const embeddings = "openai-compatible:vectors";
    const { path, baseline, connect, workspace } = project({
      embeddings,
      gate: { metrics: ["similarity"] },
    });
    server.respond = (request) => {
      if (!request.url.endsWith("/embeddings")) return scores(request, 8);
      const texts = request.body.input as string[];
      if (texts.includes("Broken")) return { status: 500 };
      const data = texts.map((text, index) => ({
        index,
        embedding: text === "Up north" ? [1, 0] : [3, 4],
      }));
      return { body: { data } };
    };
    assert.equal((await baseline()).written, true);

    for (const [output, why] of [
      ["Down south", /Similarity fell from 1\.00 to 0\.60/],
      ["Broken", /8 rows are missing a metric/],
    ] as const) {
      writeFileSync(path, rows(output));
      server.requests.length = 0;
      assert.match((await startGate(await connect(), { workspace }).done).headline, why);
      assert.deepEqual(
        server.requests.filter(({ url }) => !url.endsWith("/embeddings")),
        [],
      );
    }
  });

  it("gives a stored run the same report, until its dataset changes", async () => {
    const { path, source, suite, baseline, connect, workspace } = project({
      gate: { metrics: [] },
    });
    await baseline();
    writeFileSync(path, rows("Down south"));
    bench.server.respond = (request) => scores(request, 2);
    const report = await startGate(await connect(), { workspace }).done;
    assert.equal(report.stages[2].status, "failed");

    const view = await openRun(workspace, report.runId);
    assert.ok(view);
    assert.deepEqual(await gateStoredRun(view, { source, suite }), report);
    writeFileSync(path, rows("Out west"));
    await assert.rejects(gateStoredRun(view, { source, suite }), /has changed since this run/);
  });

  it("needs no judge where checks and metrics make the score", async () => {
    const { path, baseline, connect, workspace } = project({
      judge: "none",
      metrics: ["exactMatch"],
    });
    await baseline();
    writeFileSync(path, rows("Down south"));
    const { headline } = await startGate(await connect(), { workspace }).done;
    assert.match(headline, /^Gate failed\. Exact match fell from 1\.00 to 0\.00/);
    assert.equal(bench.server.requests.length, 0);
  });

  it("fails when it is cancelled", async () => {
    const { connect, workspace } = project({
      gate: { floors: { score: 2 }, allowMissing: "100%" },
    });
    const stop = new AbortController();
    bench.server.respond = (request) => {
      stop.abort();
      return scores(request, 8);
    };
    const { headline } = await startGate(await connect(), { workspace, signal: stop.signal }).done;
    assert.match(headline, /^Gate failed\. The run was cancelled/);
  });
});

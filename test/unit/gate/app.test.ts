import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { gateStoredRun } from "../../../src/app/gate/stored-gate";
import { openRun } from "../../../src/app/history/stored-runs";
import { prepare } from "../../../src/app/prepare";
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
    const request = {
      source,
      suite,
      place: { suitePath: join(root, "rows.judge.yaml") },
      connection,
      workspace,
    };
    const connect = () => prepare({ kind: "gate", ...request });
    return {
      path,
      source,
      suite,
      workspace,
      connect,
      gate: async (signal?) => (await (await connect()).start({ signal })).report,
      baseline: async () =>
        (await (await prepare({ kind: "baseline", ...request })).start()).report,
    };
  }

  it("estimates the calls that all four stages make", async () => {
    const { connect } = project(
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
    const estimate = await gate.estimate();
    assert.equal((await gate.start()).report.passed, true);
    assert.deepEqual([estimate?.calls, bench.server.requests.length], [40, 40]);
    assert.equal((await gate.estimate()).calls, 0);
  });

  it("stops at similarity that fell or could not be measured, and asks no judge", async () => {
    const { server } = bench;
    const embeddings = "openai-compatible:vectors";
    const { path, baseline, gate } = project({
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
      assert.match((await gate()).headline, why);
      assert.deepEqual(
        server.requests.filter(({ url }) => !url.endsWith("/embeddings")),
        [],
      );
    }
  });

  it("gives a stored run the same report, until its dataset changes", async () => {
    const { path, source, suite, baseline, gate, workspace } = project({
      gate: { metrics: [] },
    });
    await baseline();
    writeFileSync(path, rows("Down south"));
    bench.server.respond = (request) => scores(request, 2);
    const report = await gate();
    assert.equal(report.stages[2].status, "failed");

    const view = await openRun(workspace, report.runId);
    assert.ok(view);
    assert.deepEqual(await gateStoredRun(view, { source, suite }), report);
    writeFileSync(path, rows("Out west"));
    await assert.rejects(gateStoredRun(view, { source, suite }), /has changed since this run/);
  });

  it("needs no judge where checks and metrics make the score", async () => {
    const { path, baseline, gate } = project({
      judge: "none",
      metrics: ["exactMatch"],
    });
    await baseline();
    writeFileSync(path, rows("Down south"));
    const { headline } = await gate();
    assert.match(headline, /^Gate failed\. Exact match fell from 1\.00 to 0\.00/);
    assert.equal(bench.server.requests.length, 0);
  });

  it("fails when it is cancelled", async () => {
    const { gate } = project({
      gate: { floors: { score: 2 }, allowMissing: "100%" },
    });
    const stop = new AbortController();
    bench.server.respond = (request) => {
      stop.abort();
      return scores(request, 8);
    };
    const { headline } = await gate(stop.signal);
    assert.match(headline, /^Gate failed\. The run was cancelled/);
  });
});

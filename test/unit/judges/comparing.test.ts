import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Calibration, fileSource, openRun, prepare, RunCatalog, Workspace } from "../../../src/app";
import { judgesView } from "../../../src/core/view-models/judges";
import { type ModelServer, scores, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { library } from "../library/built";
import { assertNear } from "../support/near";

const model = (name: string) => `openai-compatible:${name}`;
const rows = Array.from({ length: 20 }, (_, n) => ({
  input: `Question ${n}?`,
  output: `A ${n % 2 ? "sound" : "flawed"} answer.`,
  label: n % 2 ? "pass" : "fail",
}));

describe("comparing judges", () => {
  let server: ModelServer;
  let folder: string;
  let file: string;
  let draft = "first";

  beforeEach(async () => {
    server = await startModelServer((request) => {
      const { model: name } = request.body;
      if (name === "locked") return { status: 401, body: { error: { message: "Bad key." } } };
      if (name === "bot") return `A sound ${draft} draft.`;
      return scores(request, name === "lenient" || request.text.includes("A sound") ? 9 : 2);
    });
    folder = scratchFolder({ "faq.jsonl": jsonl(rows) });
    file = join(folder, "faq.jsonl");
  });
  afterEach(() => server.close());

  const compare = (names: string[], options = {}) =>
    library.compareJudges(file, { judges: names.map(model), baseUrl: server.baseUrl, ...options });

  async function run(options = {}) {
    const judge = { judge: model("careful"), baseUrl: server.baseUrl };
    for await (const event of library.evaluateDataset(file, { ...judge, ...options })) {
      if (event.type === "end")
        return new Calibration(await openRun(new Workspace(folder), event.run.runId), file);
    }
  }

  it("needs no run, leaves none, and gives the same cost and latency from the cache", async () => {
    const prices = { [model("careful")]: { input: 10, output: 50 } };
    const first = await compare(["lenient", "careful"], { prices, concurrency: 1 });
    assert.deepEqual(
      first.judges.map(({ judge, accuracy }) => [judge, accuracy]),
      [
        [model("careful"), 1],
        [model("lenient"), 0.5],
      ],
    );
    // The server reports 100 tokens in and 20 out.
    assertNear(first.judges[0].costPer1000, 2);
    assert.equal(typeof first.judges[0].latencyMs, "number");
    assert.equal(
      first.suite,
      `judge:\n  model: ${model("careful")}\n  baseUrl: ${server.baseUrl}\n`,
    );

    const again = await compare(["lenient", "careful"], { prices });
    assert.deepEqual(again.judges, first.judges);
    assert.deepEqual([again.spending.calls, server.requests.length], [0, 40]);
    assert.deepEqual(await new RunCatalog(new Workspace(folder)).list(), []);
  });

  it("keeps the others' results when one judge is refused and one lacks its key", async () => {
    const keyless = { model: model("keyless"), apiKeyEnv: "JUDGELENS_TEST_NO_SUCH_KEY" };
    const report = await compare([], { judges: [keyless, model("locked"), model("careful")] });
    assert.deepEqual([report.state, report.recommended], ["complete", model("careful")]);
    const [, ...failed] = report.judges;
    assert.deepEqual(
      failed.map(({ accuracy }) => accuracy),
      [null, null],
    );
    assert.match(failed[0].error.message, /Set JUDGELENS_TEST_NO_SUCH_KEY/);
    assert.match(failed[1].error.message, /Bad key/);
    await assert.rejects(compare([], { judges: [keyless] }), /needs a key/);
  });

  it("keeps one budget for all judges, chooses none when it runs out, and then goes on", async () => {
    const cut = await compare(["lenient", "careful"], { budget: { calls: 25 } });
    assert.deepEqual([cut.state, cut.recommended, cut.suite], ["stopped", null, null]);
    assert.equal(server.requests.length, 25);
    assert.equal((await compare(["lenient", "careful"])).spending.calls, 15);
  });

  it("estimates its calls, and stops at a cancel", async () => {
    const task = await prepare({
      kind: "judges",
      source: fileSource(file),
      workspace: new Workspace(folder),
      connection: { key: async () => "key" },
      overrides: { baseUrl: server.baseUrl, concurrency: 1 },
      judges: ["lenient", "careful"].map(model),
    });
    assert.equal((await task.estimate()).calls, 40);
    const stop = new AbortController();
    const report = await task.start({
      signal: stop.signal,
      onEvent: (event) => event.type === "progress" && event.progress.done === 3 && stop.abort(),
    });
    assert.deepEqual([report.state, report.recommended], ["cancelled", null]);
    assert.match(judgesView(report).headline, /cancelled/);
    assert.ok(server.requests.length <= 4);
  });

  it("takes the labels file over a row's own label, after the rows have moved", async () => {
    const calibration = await run();
    const [{ id }] = (await calibration.report()).labels;
    await calibration.label(id, "pass");
    writeFileSync(file, jsonl(rows.toReversed()));
    const { judges, spending } = await compare(["careful"]);
    assert.deepEqual([judges[0].agreed, judges[0].scored, spending.calls], [19, 20, 0]);
  });

  it("judges a target's labelled outputs without calling it, and drops stale labels", async () => {
    writeFileSync(file, jsonl(rows.map(({ input }) => ({ input }))));
    const target = { target: model("bot") };
    await assert.rejects(compare(["careful"], target), /has no labels.*Run it/);
    const calibration = await run(target);
    const queue = await calibration.queue("random", 3);
    for (const [place, { id }] of queue.rows.entries())
      await calibration.label(id, place ? "pass" : "fail");

    server.requests.length = 0;
    const { labels, judges } = await compare(["careful", "lenient"], target);
    assert.deepEqual([labels, ...judges.map(({ agreed }) => agreed)], [3, 2, 2]);
    assert.deepEqual(
      server.requests.map(({ body }) => body.model),
      Array(3).fill("lenient"),
    );

    draft = "second";
    await run({ ...target, cache: false });
    await assert.rejects(compare(["careful"], target), /3 stale labels/);
  });

  it("leaves out the rows that a check decides, and says when a constant does as well", async () => {
    const { labels, notices } = await compare(["careful"], { checks: [{ contains: "sound" }] });
    assert.equal(labels, 10);
    assert.match(notices.join("\n"), /Not counted: 10 labels.*\nNo judge does better than always/);
  });
});

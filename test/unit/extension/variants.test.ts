import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Workspace } from "../../../src/app";
import { bestVariant } from "../../../src/extension/datasets/side-by-side";
import { retryJob } from "../../../src/extension/judging/job";
import { Bases } from "../../../src/extension/panel/bases";
import { Neighbours } from "../../../src/extension/panel/neighbours";
import { VariantsFeed } from "../../../src/extension/panel/variants-feed";
import { statusOf } from "../../../src/extension/run-labels";
import { type ModelServer, scores, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { OpenDataset } from "../support/open-dataset";

describe("variants in the editor", () => {
  let server: ModelServer;
  let refused: RegExp | undefined;
  beforeEach(async () => {
    refused = undefined;
    // The weak prompt does well on the first two rows alone.
    server = await startModelServer((request) => {
      if (request.body.model === "judge")
        return scores(request, /Said weak (?!Q[01]\?)/.test(request.text) ? 2 : 9);
      return refused?.test(request.text) ? { status: 400 } : `Said ${request.text}`;
    });
  });
  afterEach(() => server.close());

  async function evaluated(names = ["weak", "good"], rows = 10) {
    const text = jsonl(Array.from({ length: rows }, (_, n) => ({ input: `Q${n}?` })));
    const prompts = Object.fromEntries(names.map((name) => [`${name}.md`, `${name} {{input}}`]));
    const root = scratchFolder({ "a.jsonl": text, ...prompts });
    const { baseUrl } = server;
    const target = { model: "openai-compatible:writer", baseUrl };
    const suite = {
      judge: "openai-compatible:judge",
      baseUrl,
      prompt: Object.keys(prompts),
      target,
    };
    const given = { workspace: new Workspace(root), text, suite };
    const dataset = new OpenDataset(join(root, "a.jsonl"), given);
    await dataset.lookForSuite();
    await dataset.index.settled();
    return { dataset, given, root, runs: await dataset.carryOut({}) };
  }

  function panelOf(dataset: OpenDataset, view = dataset.history.shown) {
    const run = {
      view,
      store: () => dataset.storeFor(view),
      present: (id) => dataset.presentRun(id),
    };
    const feed = new VariantsFeed(run, new Neighbours(run), () => dataset);
    return { feed, bases: new Bases(run, () => feed.bestOther()) };
  }
  const pageOf = (dataset: OpenDataset, page = 0) => panelOf(dataset).feed.page(page);

  it("have one winner in the panel and the status bar, on ten rows without ids, also after a reload", async () => {
    const { dataset, given, runs } = await evaluated();
    const reloaded = new OpenDataset(dataset.file, given);
    await reloaded.load();
    for (const one of [dataset, reloaded]) {
      const { model, rows } = await pageOf(one);
      assert.match(model.headline, /^good\.md wins, by \+5\.6 \(.+\) over weak\.md\.$/);
      assert.match(statusOf(one).text, /^good\.md wins · /);
      assert.equal(model.disagreements, 8);
      assert.equal(rows.map(({ question }) => question[1]).join(""), "2345678901");
      assert.deepEqual(
        rows[0].cells.map(({ answer, text, pass }) => [answer, text, pass]),
        [
          ["Said weak Q2?", "2.0", false],
          ["Said good Q2?", "9.0", true],
        ],
      );
    }
    assert.ok(
      bestVariant(
        runs.map(({ view }) => view),
        runs[0].view,
      ) === runs[1].view,
    );
    const { base, movedRows } = await panelOf(dataset).bases.comparison(undefined);
    assert.deepEqual([base.subject.variant, movedRows], ["good.md", 8]);
  });

  it("show the best after a reload, and never pass another's figures off as the winner's", async () => {
    const { dataset, given } = await evaluated(["good", "weak"]);
    const reloaded = new OpenDataset(dataset.file, given);
    await reloaded.load();
    await pageOf(reloaded);
    assert.equal(statusOf(reloaded).text, "good.md wins · 9.0 / 10 · 10 of 10 scored · good.md");
    reloaded.history.focusOn(reloaded.variants.runsBeside(reloaded.history.shown)[1]);
    assert.match(statusOf(reloaded).text, /^good\.md wins · showing another · 3\.4 .* weak\.md$/);
  });

  it("have no winner while calls fail, and one once they are retried", async () => {
    refused = /good Q[2-4]/;
    const { dataset, runs } = await evaluated();
    const { model, rows } = await pageOf(dataset);
    assert.match(model.headline, /^No winner yet: 3 rows without a score/);
    assert.match(statusOf(dataset).text, /^No winner yet · /);
    assert.deepEqual(
      rows[5].cells.map(({ text }) => text),
      ["2.0", "Error"],
    );
    assert.equal(
      bestVariant(
        runs.map(({ view }) => view),
        runs[0].view,
      ),
      undefined,
    );

    refused = undefined;
    await dataset.carryOut(retryJob(dataset, runs[1].view));
    assert.equal((await pageOf(dataset)).model.winner, "good.md");
  });

  it("keep an edited prompt as stale, and lose one that the suite drops", async () => {
    const { dataset, given, root } = await evaluated(["weak", "good", "fine"]);
    assert.equal(
      (await pageOf(dataset)).model.headline,
      "No winner: good.md and fine.md score the same.",
    );

    given.suite.prompt = ["weak.md", "good.md"];
    await dataset.lookForSuite();
    assert.equal((await pageOf(dataset)).model.winner, "good.md");

    writeFileSync(
      join(root, "good.md"),
      `${readFileSync(join(root, "good.md"), "utf8")} Be brief.`,
    );
    await dataset.lookForSuite();
    assert.deepEqual((await pageOf(dataset)).stale, ["good.md"]);
    assert.match(statusOf(dataset).text, /^Stale: was good\.md wins/);
  });

  it("come a page at a time, also for a run that a later one has replaced", async () => {
    const { dataset, runs } = await evaluated(undefined, 22);
    await dataset.carryOut({});
    const { page, rows, model } = await panelOf(dataset, runs[0].view).feed.page(7);
    assert.deepEqual([page, rows.map(({ question }) => question)], [1, ["Q0?", "Q1?"]]);
    assert.equal(model.variants[0].runId, runs[0].view.header.runId);
  });
});

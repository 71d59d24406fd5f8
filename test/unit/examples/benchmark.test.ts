import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { EXAMPLES } from "../../../src/app/datasets/examples";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { PROJECT_ROOT } from "../../harness/project";
import { scratchFolder } from "../../harness/scratch";
import { useJudge } from "../support/judging";

const installedFiles = () => readdirSync(join(PROJECT_ROOT, "examples"), { recursive: true });

function assertListsExamples(text: string) {
  for (const { name, mode } of EXAMPLES) assert.match(text, new RegExp(`^${name} +${mode} `, "m"));
  assert.match(text, /model-labelled/);
}

describe("judgelens benchmark", () => {
  const bench = useJudge();

  it("lists the examples without a name", async () => {
    const [text, json] = await Promise.all([
      judgelens(["benchmark"]),
      judgelens(["benchmark", "--json"]),
    ]);
    assert.deepEqual([text.code, json.code], [0, 0]);
    assertListsExamples(text.stdout);
    assert.deepEqual(JSON.parse(json.stdout).examples, EXAMPLES);
  });

  it("lists them and exits 2 on a wrong name", async () => {
    const { code, stdout, stderr } = await judgelens(["benchmark", "poems"]);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /^No example is called "poems"/);
    assertListsExamples(stderr);
  });

  it("takes the flags of run, and keeps the run in the current folder", async () => {
    const { server } = bench;
    server.respond = (request) => scores(request, 10);
    const cwd = scratchFolder();
    const before = installedFiles();
    const judge = ["--judge", "openai-compatible:m", "--base-url", server.baseUrl];
    const args = ["benchmark", "support", ...judge, "--tag", "returns", "--json"];
    const { code, stdout } = await judgelens(args, { cwd });
    const { runId, dataset, notices, summary } = JSON.parse(stdout);

    // Three of the five rows on returns are labelled pass, and this judge passes all five.
    assert.deepEqual([code, summary.calls, summary.labelAccuracy], [0, 5, 0.6]);
    assert.equal(dataset, "example:support.jsonl");
    assert.match(notices.join(), /model-labelled/);
    assert.ok(server.requests.every(({ text }) => text.includes("Final-sale items")));
    assert.ok(server.requests.every(({ text }) => !text.includes("Promises 90 days")));

    assert.deepEqual([readdirSync(cwd), installedFiles()], [[".judgelens"], before]);
    await judgelens(["export", runId, "support.jsonl"], { cwd });
    assert.equal(readFileSync(join(cwd, "support.jsonl"), "utf8").trim().split("\n").length, 5);
  });

  it("runs maths with no judge, into --store, and says who made the labels", async () => {
    const cwd = scratchFolder();
    const { code, stdout } = await judgelens(["benchmark", "Maths", "--store", "kept"], { cwd });
    assert.deepEqual([code, readdirSync(cwd)], [0, ["kept"]]);
    // Five of eleven answers equal a reference. Only "twelve" is labelled otherwise: 10 of 11.
    assert.match(stdout, /45% pass[^]*91% of judgments match the labels[^]*model-labelled/);
  });
});

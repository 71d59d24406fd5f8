import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { useJudge } from "../support/judging";

const VECTORS = { north: [0, 5], "north east": [3, 4], east: [2, 0], south: [0, -1] };
const EMBEDDINGS = "openai-compatible:embedder";

function compass(request) {
  if (!request.url.endsWith("/embeddings")) return scores(request, 10);
  const { input } = request.body;
  if (!input.every((text) => text in VECTORS)) {
    return { status: 400, body: { error: { message: "No such direction." } } };
  }
  const data = input.map((text, index) => ({ index, embedding: VECTORS[text] }));
  return { body: { data, usage: { prompt_tokens: input.length } } };
}

const row = (output, reference) => ({ input: `Is it ${output}?`, output, reference });

describe("metrics in a run", () => {
  const bench = useJudge();
  beforeEach(() => void (bench.server.respond = compass));

  it("measures similarity to the nearest reference, in shared calls that are cached", async () => {
    const rows = [row("north east", ["east", "north"]), row("south", "north"), row("", "north")];
    const first = await bench.judge(rows, { embeddings: EMBEDDINGS });
    // cos((3, 4), (0, 5)) = 20 / 25.
    assert.deepEqual(
      first.records.map(({ metrics }) => metrics.similarity),
      [0.8, 0, 0],
    );
    const embedded = bench.server.requests.flatMap(({ body }) => body.input ?? []);
    assert.deepEqual(embedded.sort(), Object.keys(VECTORS).sort());
    assert.equal(first.summary.calls, bench.server.requests.length);

    const second = await bench.judge(rows, { embeddings: EMBEDDINGS });
    assert.equal(bench.server.requests.length, first.summary.calls);
    assert.deepEqual(second.summary.metrics, first.summary.metrics);
  });

  it("keeps a verdict whose similarity failed, but never makes a score of it", async () => {
    const rows = [row("up", "north"), row("east", "east")];
    const judged = await bench.judge(rows, { embeddings: EMBEDDINGS });
    assert.equal(judged.verdict.score, 1);
    assert.match(judged.verdict.notes.join(), /No similarity.*No such direction/);
    assert.equal(judged.summary.metrics.similarity.rows, 1);

    const suite = { judge: "none", embeddings: EMBEDDINGS, metrics: ["similarity"] };
    const { outcomes } = await bench.judge(rows, suite);
    assert.deepEqual(
      outcomes.map(({ status }) => status),
      ["error", "scored"],
    );
  });

  it("marks a row that is scored by its checks for want of a reference", async () => {
    const rows = [row("east", "east"), row("north", undefined)];
    const suite = { judge: "none", metrics: ["rougeL"], checks: ["noSecrets"] };
    const [measured, unmeasured] = (await bench.judge(rows, suite)).outcomes;
    assert.deepEqual(measured.verdict.notes, []);
    assert.match(unmeasured.verdict.notes.join(), /no reference, so its checks alone/);
  });

  it("refuses to compare answers without a judge", async () => {
    const pair = { input: "Where?", output_a: "north", output_b: "east" };
    await assert.rejects(bench.judge([pair], { judge: "none" }), /takes a judge/);
  });
});

describe("a suite without a judge", () => {
  const rows = [
    { output: "red green blue", reference: "red green" },
    { output: "red", reference: "blue" },
    { output: "alone" },
  ];
  const project = (suite) => scratchFolder({ "a.jsonl": jsonl(rows), "a.judge.yaml": suite });

  it("is scored by the mean of its metrics, whatever judge the user has", async () => {
    const cwd = project("metrics: [exactMatch, tokenF1]\npassMark: 0.4\n");
    const args = ["run", "a.jsonl", "--json", "--export", "out.csv"];
    const { code, stdout } = await judgelens(args, { cwd, env: { JUDGELENS_JUDGE: "offline" } });
    const run = JSON.parse(stdout);
    assert.equal(code, 0);
    assert.equal(run.judge, "none");
    assert.deepEqual(
      run.rows.map(({ status, score, pass }) => [status, score, pass]),
      [
        ["scored", (0 + 4 / 5) / 2, true],
        ["scored", 0, false],
        ["not-applicable", null, null],
      ],
    );
    assert.match(readFileSync(join(cwd, "out.csv"), "utf8"), /"metrics\.tokenF1"[^]*,0\.8,/);
  });

  it("prints its metrics and why a row failed", async () => {
    const { stdout, stderr } = await judgelens(["run", "a.jsonl"], {
      cwd: project("metrics: [rougeL]\n"),
    });
    assert.match(stdout, /ROUGE-L .* 0\.40 in 2 rows/);
    assert.match(stdout, /line 2.*\n {4}answer {2}red\n {4}reason {2}ROUGE-L 0\.00/);
    assert.doesNotMatch(stderr, /offline/);
  });

  for (const [suite, mistake] of [
    ["metrics: [similarity]\n", /1:11: metrics\[0\] needs a model/],
    ["metrics: [rougeL]\npassMark: 7\n", /2:11: passMark must be on the scale, 0 to 1/],
    ["embeddings: minilm\n", /embeddings "minilm" is not a model/],
  ] as const) {
    it(`is refused for ${JSON.stringify(suite)}`, async () => {
      const { code, stderr } = await judgelens(["run", "a.jsonl"], { cwd: project(suite) });
      assert.equal(code, 2);
      assert.match(stderr, mistake);
    });
  }
});

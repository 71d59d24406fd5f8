import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { evaluateDataset } from "../../../src";
import { judgelens } from "../../harness/command";
import { type ModelServer, scores, startModelServer } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";

/** What the target says on each call for a city, in turn. The judge gives an answer its number. */
const STEADY = { Oslo: ["10", "10", "10"], Lima: ["10", "10", "10"], Pune: ["1", "1", "1"] };
const FLAKY = { ...STEADY, Lima: ["10", "4", "10"] };

describe("repeats", () => {
  let server: ModelServer;
  let answers;
  const asked = (model) => server.requests.filter(({ body }) => body.model === model).length;

  beforeEach(async () => {
    answers = structuredClone(FLAKY);
    server = await startModelServer((request) => {
      if (request.body.model === "judge")
        return scores(request, Number(/Grade (\d+)/.exec(request.text)[1]));
      const answer = answers[/Oslo|Lima|Pune/.exec(request.text)[0]].shift();
      return answer === "refuse"
        ? { status: 400, body: { error: { message: "No." } } }
        : `Grade ${answer}`;
    });
  });
  afterEach(() => server.close());

  function project(suite = "repeats: 3") {
    const cwd = scratchFolder({
      "a.jsonl": jsonl(Object.keys(FLAKY).map((city) => ({ city }))),
      "tip.md": "Give a tip on {{city}}.",
      "a.judge.yaml": `prompt: tip.md\ntarget: openai-compatible:writer\njudge: openai-compatible:judge\nbaseUrl: ${server.baseUrl}\n${suite}`,
    });
    const command = (name, ...flags) => judgelens([name, "a.jsonl", ...flags], { cwd });
    const run = async (...flags) => JSON.parse((await command("run", "--json", ...flags)).stdout);
    return { cwd, command, run };
  }

  it("gives a row the mean of its outputs, and passes it only if all pass", async () => {
    const { rows, summary } = await project().run();
    assert.deepEqual(
      rows.map(({ score, pass }) => [score.toFixed(3), pass]),
      [
        ["1.000", true],
        ["0.778", false],
        ["0.000", false],
      ],
    );
    assert.deepEqual(rows[1].repeats.map(({ output }) => output).sort(), [
      "Grade 10",
      "Grade 10",
      "Grade 4",
    ]);
    assert.deepEqual([summary.rows, summary.scored, summary.flaky], [3, 3, 1]);
    // Equal outputs of a row are judged once.
    assert.deepEqual([asked("writer"), asked("judge"), summary.calls], [9, 4, 13]);
  });

  it("has the interval of its rows, however many outputs each has", async () => {
    answers = structuredClone(STEADY);
    const once = (await project("").run()).summary;
    answers = structuredClone(STEADY);
    const thrice = (await project().run()).summary;
    assert.deepEqual([thrice.interval, thrice.passInterval], [once.interval, once.passInterval]);
  });

  it("names the flaky rows, and buys only the outputs that the cache lacks", async () => {
    const { cwd, command } = project("");
    await command("run");
    appendFileSync(join(cwd, "a.judge.yaml"), "repeats: 3");
    const { stdout, stderr } = await command("run");
    assert.match(stdout, /line 2 \(flaky: 2 of 3 outputs pass\)/);
    assert.doesNotMatch(stdout, /line 3 \(flaky/);
    assert.match(stderr, /1 of 3 rows is flaky/);
    assert.equal(asked("writer"), 9);
  });

  it("does not score a row on the outputs that happened to arrive", async () => {
    answers.Oslo[1] = "refuse";
    const { rows } = await project().run();
    assert.equal(rows[0].status, "error");
    assert.match(rows[0].error.message, /^Output \d of 3: /);
  });

  it("fails a check that any output fails", async () => {
    answers.Oslo = ["10 please", "7", "10"];
    const { rows } = await project("repeats: 3\nchecks: [{ notContains: please }]").run();
    assert.equal(rows[0].score.toFixed(3), ((0 + 6 / 9 + 1) / 3).toFixed(3));
    assert.deepEqual(
      [rows[0].pass, rows[0].checkResults.map(({ pass }) => pass)],
      [false, [false]],
    );
  });

  it("gates on every output", async () => {
    const { run, command } = project("repeats: 3\nchecks: [{ notContains: please }]");
    assert.equal((await command("baseline", "--yes")).code, 0);
    const same = JSON.parse((await command("gate", "--json")).stdout);
    assert.equal(same.status, "passed");
    const { summary } = await run();
    assert.equal(summary.score.toFixed(3), ((1 + 7 / 9 + 0) / 3).toFixed(3));
    assert.equal(asked("writer"), 9);

    answers = { ...structuredClone(FLAKY), Oslo: ["10", "10 please", "10"] };
    assert.equal((await command("gate", "--no-cache")).code, 1);
  });

  it("stops where there is no target", async () => {
    const rows = [{ input: "Hi", output: "Hello" }];
    await assert.rejects(
      evaluateDataset(rows, { judge: "offline", repeats: 2 }).next(),
      /use samples/,
    );
  });
});

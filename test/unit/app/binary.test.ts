import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RunCatalog } from "../../../src/app";
import { fileSource } from "../../../src/app/datasets/sources";
import { compareRuns } from "../../../src/app/history/compare-runs";
import { prepare } from "../../../src/app/prepare";
import { exportRun } from "../../../src/app/reports/export";
import { markdownReport } from "../../../src/app/reports/run-report";
import { describeRuns } from "../../../src/cli/commands/runs/output";
import { describeRun } from "../../../src/cli/output/run-summary";
import { checkSuite } from "../../../src/core/suite/check-suite";
import { pairScores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { inTurn, numberedRows, rowNumber, useJudge } from "../support/judging";
import { assertNear } from "../support/near";

const POLICY = { name: "policy", scale: "binary" };
const HONEST = { name: "honest", scale: "binary" };
const ROW = numberedRows(1);

function reply(verdicts: Record<string, boolean | number>, more = {}) {
  const entries = Object.entries(verdicts).map(([name, value]) => [
    name,
    { reason: `${name} is ${value}`, [typeof value === "boolean" ? "pass" : "score"]: value },
  ]);
  return JSON.stringify({ criteria: Object.fromEntries(entries), ...more });
}

describe("binary criteria", () => {
  const bench = useJudge();

  async function resultOf(verdicts, suite) {
    bench.server.respond = () => reply(verdicts);
    const { verdict } = await bench.judge([{ input: JSON.stringify(verdicts), output: "" }], suite);
    return [verdict.score, verdict.pass];
  }

  it("asks for a reason and then pass, and takes a reply without feedback", async () => {
    bench.server.respond = (request) => reply({ policy: rowNumber(request) > 0 });
    const { summary, verdict } = await bench.judge(numberedRows(4), { criteria: [POLICY] });
    const [{ body, text }] = bench.server.requests;
    const { properties } = body.response_format.json_schema.schema.properties.criteria;
    assert.deepEqual(Object.keys(properties.policy.properties), ["reason", "pass"]);
    assert.ok(text.includes('"policy": {"reason": "<text>", "pass": <true or false>}'));
    assert.deepEqual(verdict.criteria, { policy: { score: 0, reason: "policy is false" } });
    assert.deepEqual([summary.score, summary.passRate, summary.calls], [0.75, 0.75, 4]);
  });

  it("gives a revised preset's anchors as pass and fail", async () => {
    await bench.judge(ROW, { criteria: ["tone"], scale: "binary", promptVersion: 2 });
    assert.match(
      bench.server.requests[0].text,
      /- tone \(pass or fail\).*\n {2}pass: .+\n {2}fail: /,
    );
  });

  it("takes no score in place of pass", async () => {
    bench.server.respond = () => reply({ policy: 1 });
    const { error } = await bench.judge(ROW, { criteria: ["policy"], scale: "binary" });
    assert.match(error.message, /pass.* must be true or false/);
  });

  it("fails a row for one failed criterion, and adds nothing for a passed one", async () => {
    const both = { criteria: [POLICY, HONEST] };
    assert.deepEqual(await resultOf({ policy: true, honest: false }, both), [0, false]);
    assert.deepEqual(await resultOf({ policy: true, honest: true }, both), [1, true]);
    const mixed = { criteria: [POLICY, { name: "tone", weight: 9 }], scale: { min: 0, max: 10 } };
    assert.deepEqual(await resultOf({ policy: false, tone: 10 }, mixed), [0, false]);
    assert.deepEqual(await resultOf({ policy: true, tone: 5 }, mixed), [0.5, false]);
  });

  it("weighs a criterion that is not required", async () => {
    const light = { ...POLICY, required: false };
    const mixed = { criteria: [light, { name: "tone", weight: 3 }] };
    assert.deepEqual(await resultOf({ policy: false, tone: 10 }, mixed), [0.75, true]);
    const either = { criteria: [light, { ...HONEST, required: false }], passMark: 0.5 };
    assert.deepEqual(await resultOf({ policy: false, honest: true }, either), [1, true]);
  });

  it("goes by the majority of samples, and fails a tie", async () => {
    bench.server.respond = inTurn(...[false, true, true].map((policy) => reply({ policy })));
    const { verdict } = await bench.judge(ROW, { criteria: [POLICY], samples: 3 });
    assert.deepEqual(verdict.criteria.policy, { score: 1, reason: "policy is true" });
    assert.deepEqual([verdict.score, verdict.notes], [1, ["2 of 3 samples passed policy."]]);
    bench.server.respond = inTurn(reply({ honest: true }), reply({ honest: false }));
    const tied = await bench.judge(ROW, { criteria: [HONEST], samples: 2 });
    assert.deepEqual([tied.verdict.score, tied.verdict.pass], [0, false]);
  });

  it("fails a row if one of its repeated outputs fails", async () => {
    let made = 0;
    bench.server.respond = ({ body, text }) =>
      body.model === "bot" ? `Output ${made++}` : reply({ policy: !text.includes("Output 1") });
    const target = { model: "openai-compatible:bot", baseUrl: bench.server.baseUrl };
    const suite = { criteria: [POLICY], target, repeats: 3 };
    const { summary } = await bench.judge([{ input: "Hello?" }], suite);
    assert.deepEqual([summary.score, summary.criteria.policy.score, summary.flaky], [0, 0, 1]);
  });

  const FIELDS = {
    pointwise: {},
    reference: { reference: "Answer." },
    conversation: {},
    agent: { steps: [{ tool: "search", arguments: {}, result: "Found." }] },
    rag: { contexts: ["A passage."] },
  };
  for (const [mode, fields] of Object.entries(FIELDS)) {
    it(`judges in ${mode} mode, with a model and offline`, async () => {
      const echo = "Refunds take thirty days";
      const rows = [echo, "No."].map((output) => ({
        ...fields,
        ...("reference" in fields && { reference: echo }),
        input: echo,
        output,
      }));
      bench.server.respond = ({ text }) => reply({ policy: !text.includes("\nNo.\n") });
      for (const judge of [{}, { judge: "offline", baseUrl: undefined }]) {
        const { outcomes } = await bench.judge(rows, { mode, criteria: [POLICY], ...judge });
        assert.deepEqual(
          outcomes.map(({ verdict }) => verdict.score),
          [1, 0],
        );
      }
    });
  }

  it("passes a binary faithfulness only if every claim is supported", async () => {
    const claims = [true, true, true, false].map((supported, n) => ({
      text: `Claim ${n}`,
      reason: "",
      contexts: [1],
      supported,
    }));
    bench.server.respond = () => JSON.stringify({ claims });
    const rows = [{ ...ROW[0], contexts: ["A passage."] }];
    const ratio = await bench.judge(rows, { criteria: ["faithfulness"] });
    assertNear(ratio.verdict.score, 0.75);
    const binary = await bench.judge(rows, { criteria: [{ ...POLICY, name: "faithfulness" }] });
    assert.deepEqual([binary.verdict.score, binary.verdict.pass], [0, false]);
  });

  it("refuses to compare answers, before any call", async () => {
    const pair = [{ input: "Hello?", output_a: "Hi.", output_b: "Hey." }];
    await assert.rejects(bench.judge(pair, { criteria: [POLICY] }), /binary in pairwise mode/);
    assert.equal(bench.server.requests.length, 0);
  });

  for (const [suite, path, message] of [
    [{ mode: "ranking", scale: "binary" }, "scale", /binary in ranking mode/],
    [{ scale: "boolean" }, "scale", /must be binary, or be written as/],
    [{ scale: { min: 1 } }, "scale.max", /must be a number/],
    [{ criteria: [{ name: "tone", required: true }] }, "criteria.0.required", /only for a binary/],
    [{ criteria: [{ ...POLICY, levels: { 1: "Good" } }] }, "criteria.0.levels.1", /pass or fail/],
  ] as const) {
    it(`places the mistake in ${JSON.stringify(suite)}`, () => {
      const [mistake] = checkSuite(suite).mistakes;
      assert.equal(mistake.path.join("."), path);
      assert.match(mistake.message, message);
    });
  }

  it("says that a required criterion's weight has no effect", async () => {
    const request = bench.request(ROW, { criteria: [{ ...POLICY, weight: 2 }] });
    const { plan } = await prepare({ kind: "evaluate", ...request });
    assert.match(JSON.stringify(plan), /The weight of policy has no effect/);
  });

  it("gates on the pass rate, and grades the criteria in a tournament", async () => {
    const rows = (output: string) => jsonl(numberedRows(8).map((row) => ({ ...row, output })));
    const root = scratchFolder({ "rows.jsonl": rows("Good."), "old.jsonl": rows("Old.") });
    const path = join(root, "rows.jsonl");
    const start = async (kind, gate = {}) => {
      const task = await prepare({
        kind,
        ...bench.request([], { criteria: [POLICY], gate }),
        source: { ...fileSource(path), path },
        place: { suitePath: join(root, "rows.judge.yaml") },
      });
      return (await task.start()).report;
    };
    bench.server.respond = (request) =>
      request.pairwise
        ? pairScores(request, 8, 8)
        : reply({ policy: !request.text.includes("Bad.") });
    await start("baseline");
    const played = await start("gate", { tournament: { outputs: "old.jsonl" } });
    assert.equal(played.passed, true);
    assert.match(bench.server.requests.at(-1).text, /- policy \(1 to 10\)/);
    writeFileSync(path, rows("Bad."));
    const failed = JSON.stringify(await start("gate"));
    assert.match(failed, /Pass rate fell from 100% to 0%/);
    assert.match(failed, /"message":"Pass → Fail"/);
  });

  it("shows a pass rate, and no score out of anything", async () => {
    const suite = { criteria: [POLICY] };
    const rows = (output: string) => numberedRows(20).map((row) => ({ ...row, output }));
    bench.server.respond = (request) =>
      reply({ policy: rowNumber(request) >= (request.text.includes("Old.") ? 15 : 5) });
    const { view: base } = await bench.judge(rows("Old."), suite);
    const { view } = await bench.judge(rows("New."), suite);
    assert.equal(compareRuns(base, view).verdict, "better");

    const terminal = await describeRun(view, bench.workspace);
    const compared = await markdownReport(view, base);
    assert.match(terminal, /Pass rate 75%/);
    assert.match(compared, /Better \+50 pts/);
    assert.match(compared, /Fail → Pass \|/);
    const runs = await new RunCatalog(bench.workspace).list({});
    const listed = describeRuns(runs, runs.length).find((line) => line.includes(view.header.runId));
    assert.match(listed!, / – +75% \(\d+% to \d+%\) +20\/20/);
    const folder = scratchFolder();
    const texts = [terminal, compared];
    for (const name of ["run.md", "run.xml"]) {
      await exportRun(view, join(folder, name));
      texts.push(readFileSync(join(folder, name), "utf8"));
    }
    for (const text of texts) assert.doesNotMatch(text, /\d \/ 10?\b|Mean score|\b[01]\.00\b/);
  });
});

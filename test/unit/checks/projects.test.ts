import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inspectDataset } from "../../../src/app/datasets/inspect-dataset";
import { textSource } from "../../../src/app/datasets/sources";
import { freshnessOf } from "../../../src/app/history/freshness";
import { locate } from "../../../src/app/plan/suite-files";
import { readsAlike } from "../../../src/core/datasets/match-rows";
import { identityOf, judgeDifference } from "../../../src/core/gate/identity";
import { jsonl } from "../../harness/scratch";
import { follow, NO_KEYS } from "../support/judging";
import { app, NODE_APP, useProjects } from "../targets/support";

const ALLOWED = { connection: { ...NO_KEYS, allowCode: () => undefined } };
const ROWS = ["kind", "rude", "crash", "kind too"].map((output) => ({
  input: `Say ${output}.`,
  output,
  tone: 0.75,
}));
const TONE = `import { writeFileSync } from "node:fs";
writeFileSync("loaded", "");
export default (output, row) => {
  if (output === "crash") process.exit(1);
  return output === "rude" ? { pass: false, reason: "It is rude." } : row.tone;
};`;

const scoresOf = ({ records }) =>
  records.map(({ outcome }) => outcome.verdict?.score ?? outcome.error.code);

describe("a suite's checks", function () {
  this.timeout(20_000);
  const bench = useProjects();
  const withScript = (suite = {}, rows: object[] = ROWS) =>
    bench.project({ checks: [{ script: "tone.mjs" }], ...suite }, { "tone.mjs": TONE }, rows);

  it("run no script, and make no call, until code is allowed", async () => {
    const { cwd, connect, command } = withScript();
    await assert.rejects(connect(), /would execute the code in "tone.mjs"/);
    const { code, stderr } = await command([]);
    assert.deepEqual([code, /add --allow-code/.test(stderr)], [2, true]);
    // An estimate runs none either.
    assert.equal((await (await connect(undefined, ALLOWED)).estimate())?.calls, 4);
    assert.deepEqual([existsSync(join(cwd, "loaded")), bench.server.requests.length], [false, 0]);
  });

  it("score by a script, whose crash is one row's error", async () => {
    const run = await withScript({ judge: "none" }).run(ALLOWED);
    assert.deepEqual(scoresOf(run), [0.75, 0, "check", 0.75]);
    assert.equal(run.records[1].checks[0].reason, "It is rude.");
  });

  it("run no script that a row names, even where code is allowed", async () => {
    const rows = [{ ...ROWS[0], checks: [{ script: "tone.mjs" }] }, ROWS[3]];
    const { cwd, run } = withScript({ checks: ["noSecrets"] }, rows);
    assert.match((await run(ALLOWED)).error.message, /a row cannot run/);
    assert.equal(existsSync(join(cwd, "loaded")), false);
  });

  it("make a run stale, and a baseline another's, once a script is edited", async () => {
    const { cwd, run } = withScript({ judge: "none" }, ROWS.slice(0, 1));
    const { header } = (await run(ALLOWED)).view;
    const { datasetPath, suite, suitePath } = await locate(join(cwd, "a.jsonl"));
    async function outdated(text: string) {
      writeFileSync(join(cwd, "tone.mjs"), text);
      const test = await freshnessOf(datasetPath, [{ layers: { suite }, place: { suitePath } }]);
      return test(header, cwd);
    }
    assert.equal(await outdated(TONE.replaceAll("\n", "\r\n")), undefined);
    assert.equal(await outdated("export const check = () => true;"), "script tone.mjs");
    const now = (await run(ALLOWED)).view.header;
    assert.equal(
      judgeDifference(identityOf(header), identityOf(now)),
      "another version of the script tone.mjs",
    );
  });

  it("name an edited script in the gate's stage of checks", async () => {
    const { cwd, connect } = withScript({ judge: "none" }, ROWS.slice(0, 1));
    const start = async (kind: string) => (await connect(undefined, { ...ALLOWED, kind })).start();
    await start("baseline");
    writeFileSync(join(cwd, "tone.mjs"), "export const check = () => true;");
    const [checks, , judge] = (await start("gate")).report.stages;
    assert.deepEqual([checks.status, judge.reasons], ["failed", ["There is no judge."]]);
    assert.match(checks.reasons[0], /another version of the script tone.mjs/);
  });

  it("score 0 for a failed check, before or after one that cannot tell", async () => {
    const rows = ["{}", "Sorry"].map((output) => ({ input: output, output }));
    const script = { script: "parse.mjs" };
    const files = {
      "parse.mjs": "export default (output) => JSON.parse(output).lines.length > 0;",
    };
    for (const checks of [
      ["json", script],
      [script, "json"],
    ]) {
      const run = await bench.project({ judge: "none", checks }, files, rows).run(ALLOWED);
      assert.deepEqual(scoresOf(run), ["check", 0]);
      assert.match(run.records[1].outcome.verdict.notes[0], /parse.mjs/);
    }
  });

  it("warn of a column's name in braces that is not filled", async () => {
    const rows = [{ input: "a", output: "x secret", bad: "secret" }];
    const checks = [{ notContains: "{{bad}}" }, { notContains: "{{name}}" }];
    const run = await bench.project({ judge: "none", checks }, {}, rows).run();
    const warnings = run.view.header.notices.filter((one) => one.includes("template: true"));
    assert.deepEqual([scoresOf(run), warnings.length], [[1], 1]);
    assert.match(warnings[0], /each row's "bad"/);
  });

  it("take no column that a part of the answer is compared with for the reference", async () => {
    const rows = [{ input: "a", output: '{"category":"billing"}', gold: "billing" }];
    async function referenceOf(suite: object) {
      const { view } = await bench.project({ judge: "none", ...suite }, {}, rows).run();
      return view.header.mapping.fields.reference;
    }
    const checks = [{ path: "category", equalsColumn: "gold" }];
    assert.equal(await referenceOf({ checks }), undefined);
    assert.equal(await referenceOf({ checks, fields: { reference: "gold" } }), "gold");
    assert.equal(await referenceOf({ checks: [{ equalsColumn: "gold" }] }), "gold");
  });

  it("fail a gate whose script's scores have dropped, though every row still passes", async () => {
    const rows = (tone: number) =>
      Array.from({ length: 12 }, (_, id) => ({ id, input: "?", output: "kind", tone }));
    const { cwd, connect } = withScript({ judge: "none" }, rows(0.9));
    const start = async (kind: string) => (await connect(undefined, { ...ALLOWED, kind })).start();
    await start("baseline");
    const stages = async () => (await start("gate")).report.stages.map(({ status }) => status);
    assert.deepEqual(await stages(), ["passed", "passed", "skipped", "skipped"]);
    writeFileSync(join(cwd, "a.jsonl"), jsonl(rows(0.6)));
    assert.deepEqual(await stages(), ["passed", "failed", "skipped", "skipped"]);
  });

  it("find a script from the suite that a single row borrows", async () => {
    const { cwd, connect } = withScript({ judge: "none" });
    const request = { kind: "row", row: ROWS[0], borrowedSuitePath: join(cwd, "a.judge.yaml") };
    const { done, records } = await follow(await connect(undefined, { ...ALLOWED, ...request }));
    await done;
    assert.deepEqual(scoresOf({ records }), [0.75]);
  });

  it("make a row stale once a column that they read is edited", async () => {
    for (const column of ["team", "label"]) {
      const row = { input: "Where?", output: "a", [column]: "a" };
      const suite = { judge: "none", checks: [{ equalsColumn: column }] };
      const [verdict] = (await bench.project(suite, {}, [row]).run()).view.rows();
      const alike = async (value: string) => {
        const source = textSource("a.jsonl", jsonl([{ ...row, [column]: value }]));
        return readsAlike(verdict, (await inspectDataset(source)).rows[0]);
      };
      assert.deepEqual([verdict.score, await alike("a"), await alike("b")], [1, true, false]);
    }
  });

  it("stop a run that they could never decide, before any call", async () => {
    const model = { model: "openai-compatible:writer", baseUrl: bench.server.baseUrl };
    const refusals: [object, RegExp][] = [
      [{ checks: [{ equalsColumn: "glod" }] }, /"glod", which no row .* "tone"/],
      [{ checks: [{ contains: "{{ city }}", template: true }] }, /"city", which no row/],
      [{ checks: [{ script: "gone.py" }] }, /gone.py is not there/],
      [{ checks: [{ maxLatencyMs: 9 }] }, /Name a target/],
      [{ checks: [{ maxCost: 1 }], target: model }, /needs the price/],
      [{ checks: [{ maxCost: 1 }], target: { command: NODE_APP } }, /reportsUsage: true/],
    ];
    for (const [suite, message] of refusals)
      await assert.rejects(bench.project(suite, {}, ROWS).connect(undefined, ALLOWED), message);
    assert.equal(bench.server.requests.length, 0);
  });

  it("hold an output to its latency and cost, also from the cache", async () => {
    const realNow = performance.now.bind(performance);
    let skipped = 0;
    performance.now = () => realNow() + skipped;
    bench.server.respond = ({ text }) => {
      if (text.includes("slow")) skipped += 60_000;
      return "So.";
    };
    const { run } = bench.project(
      {
        judge: "none",
        concurrency: 1,
        target: { model: "openai-compatible:writer", baseUrl: bench.server.baseUrl },
        // The server counts 100 tokens in and 20 out, so a call costs $0.0004.
        prices: { "openai-compatible:writer": { input: 2, output: 10 } },
        checks: [{ maxLatencyMs: 50_000 }, { maxCost: 0.0004 }],
      },
      {},
      [{ input: "quick" }, { input: "slow" }, { input: "dear", checks: [{ maxCost: 0.0003 }] }],
    );
    const first = await run().finally(() => delete (performance as Partial<Performance>).now);
    const second = await run();
    assert.deepEqual([scoresOf(first), bench.server.requests.length], [[1, 0, 0], 3]);
    assert.equal(first.records[2].checks[2].reason, "The output cost $0.0004.");
    assert.deepEqual(
      second.records.map(({ checks }) => checks),
      first.records.map(({ checks }) => checks),
    );
  });

  it("keep a program that reports its cost within a budget in money", async () => {
    const files = { "app.cjs": app(`console.log(JSON.stringify({ output: "So.", cost: 0.01 }));`) };
    const target = { command: NODE_APP, reportsUsage: true };
    const suite = { judge: "none", target, checks: ["noSecrets"], budget: { cost: 0.025 } };
    const { run, starts } = bench.project(suite, files, ROWS);
    const { cost } = await run();
    assert.deepEqual([cost, starts().length], [0.02, 2]);
  });

  it("take a program's cost only where the suite says that it reports one", async () => {
    const files = {
      "app.cjs": app(`const usage = { prompt_tokens: 7, completion_tokens: 3 };
        console.log(JSON.stringify({ output: "So.", usage, cost: row.spends }));`),
    };
    const checks = [{ maxCost: 0.02 }];
    const rows = [0.01, 0.03, undefined].map((spends, id) => ({ id, input: "?", spends, checks }));
    const target = { command: NODE_APP, version: 1 };
    const silent = await bench.project({ judge: "none", target }, files, rows.slice(0, 1)).run();
    assert.deepEqual([scoresOf(silent), silent.cost, silent.inputTokens], [["check"], 0, 0]);

    const suite = { judge: "none", target: { ...target, reportsUsage: true } };
    const { run, starts } = bench.project(suite, files, rows);
    const [first, cached] = [await run(), await run()];
    assert.deepEqual([scoresOf(first), first.inputTokens], [[1, 0, "check"], 21]);
    assert.deepEqual([scoresOf(cached), starts().length], [[1, 0, "check"], 3]);
    assert.equal(cached.targetCost?.mean, 0.02);
  });
});

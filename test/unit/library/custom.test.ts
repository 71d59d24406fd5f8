import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { judgeAll, library, registerJudge, rowsOf } from "./built";

const { compare, evaluate, gate, registerCheck, registerMetric, setBaseline } = library;
const ITEM = { input: "Say it", output: "good" };

function dataset(suite: string, output = "good") {
  const files = { "a.jsonl": jsonl(rowsOf(30, output)), "a.judge.yaml": suite };
  return join(scratchFolder(files), "a.jsonl");
}

describe("a program's own parts", () => {
  it("need a name, a version and their function", () => {
    const test = () => true;
    assert.throws(() => registerCheck({ name: "a b", version: 1, test }), /needs a name/);
    assert.throws(() => registerCheck({ name: "a", test } as never), /needs a version/);
    assert.throws(() => registerCheck({ name: "a", version: 1 } as never), /called test/);
  });

  it("keep a provider's versions apart in the cache, comparisons and baselines", async () => {
    const file = dataset("judge: custom:own");
    const first = registerJudge("own", 1);
    const { run: base } = await judgeAll(file);
    await setBaseline(file);
    const second = registerJudge("own", 2);
    const { run: next } = await judgeAll(file);
    assert.deepEqual([first.calls, second.calls], [30, 30]);

    const { verdict, warnings } = await compare(base, next);
    assert.equal(verdict, "inconclusive");
    assert.match(warnings[0].message, /custom provider own/);
    const report = await gate(file);
    assert.equal(report.passed, false);
    assert.match(JSON.stringify(report), /version of the custom provider own \(1, now 2\)/);
  });

  it("fail a row by a check, and spare the judge", async () => {
    const judge = registerJudge("spared");
    registerCheck({
      name: "long",
      version: 1,
      test: async ({ output, input }) => ({ pass: output.length > input.length, reason: "Short." }),
    });
    const row = await evaluate(ITEM, { judge: "custom:spared", checks: [{ custom: "long" }] });
    assert.deepEqual(
      [row.score, judge.calls, row.checkResults[0].name, row.checkResults[0].reason],
      [0, 0, "custom:long", "Short."],
    );
  });

  it("gate by a metric that needs no reference, until its version changes", async () => {
    const measure = ({ output }) => 1 / output.length;
    registerMetric({ name: "brevity", version: 1, measure });
    const file = dataset("metrics: [custom:brevity]");
    const { run } = await judgeAll(file);
    assert.deepEqual(
      [run.summary.score, run.summary.metrics["custom:brevity"].score],
      [0.25, 0.25],
    );
    await setBaseline(file);
    assert.equal((await gate(file)).passed, true);

    registerMetric({ name: "brevity", version: 2, measure });
    assert.equal((await gate(file)).passed, false);
    registerMetric({ name: "brevity", version: 1, measure });
    writeFileSync(file, jsonl(rowsOf(30, "far too long")));
    const { stages } = await gate(file);
    assert.equal(stages.find(({ name }) => name === "metrics").status, "failed");
  });

  it("never count a built-in metric that is missing as 0", async () => {
    registerMetric({ name: "one", version: 1, measure: () => 1 });
    const row = await evaluate(ITEM, { judge: "none", metrics: ["custom:one", "rougeL"] });
    assert.deepEqual([row.status, row.metrics], ["not-applicable", { "custom:one": 1 }]);
  });

  it("give an error, and no score, when they throw or return nonsense", async () => {
    const faults = [() => NaN, () => 1.5, () => "yes", () => undefined, () => assert.fail("Boom")];
    for (const fault of faults as (() => never)[]) {
      registerMetric({ name: "bad", version: 1, measure: fault });
      registerCheck({ name: "bad", version: 1, test: fault });
      library.registerProvider({ name: "bad", version: 1, complete: fault });
      for (const options of [
        { judge: "none", metrics: ["custom:bad"] },
        { judge: "none", checks: [{ custom: "bad" }] },
        { judge: "custom:bad" },
      ]) {
        const { status, score } = await evaluate(ITEM, options);
        assert.deepEqual([status, score], ["error", null]);
      }
    }
  });

  it("are not run for a row that names one by itself", async () => {
    registerCheck({ name: "unasked", version: 1, test: () => true });
    const row = await evaluate({ ...ITEM, checks: [{ custom: "unasked" }] }, { judge: "offline" });
    assert.match(row.error.message, /Name it in the suite/);
  });

  it("are missed clearly, by the library and the command", async () => {
    await assert.rejects(judgeAll(dataset("metrics: [custom:gone]")), /"gone" is not registered/);
    const { code, stderr } = await judgelens(["run", dataset("checks: [custom: gone]")]);
    assert.equal(code, 2);
    assert.match(stderr, /check "gone" is not registered.*registerCheck/);
  });
});

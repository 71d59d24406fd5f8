import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { judgelens } from "../../harness/command";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { judgeAll, library, registerJudge, rowsOf } from "./built";

const { compare, evaluateDataset, gate, report, setBaseline } = library;

describe("evaluateDataset", () => {
  it("gives a file the rows of run --json, and shares the command's store", async () => {
    const cwd = scratchFolder({ "a.jsonl": `${jsonl(rowsOf(3, "An answer"))}{broken\n` });
    const { events, rows, run } = await judgeAll(join(cwd, "a.jsonl"), { judge: "offline" });
    assert.equal(events.map(({ type }) => type).join(" "), "start row row row row end");
    assert.deepEqual([run.state, run.summary.scored, run.summary.errors], ["complete", 3, 1]);

    const { stdout } = await judgelens(["run", "a.jsonl", "--judge", "offline", "--json"], { cwd });
    const printed = JSON.parse(stdout);
    assert.deepEqual(JSON.parse(JSON.stringify(rows)), printed.rows);
    assert.equal(printed.summary.cachedCalls, 3);
  });

  it("accounts for every row when a budget stops it", async () => {
    registerJudge("dear");
    const options = { judge: "custom:dear", budget: { calls: 2 }, concurrency: 1 };
    const { rows, run } = await judgeAll(rowsOf(60, "good"), options);
    assert.deepEqual([run.state, run.error.code, run.summary.scored], ["stopped", "budget", 2]);
    assert.equal(new Set(rows.map(({ id }) => id)).size, rows.length);
    assert.equal(rows.filter(({ status }) => status === "skipped").length, 58);
  });

  it("cancels when the loop is left, and rejects after its end when the signal fires", async () => {
    const signals: AbortSignal[] = [];
    let onCall: () => void;
    library.registerProvider({
      name: "stuck",
      version: 1,
      complete: ({ signal }) =>
        new Promise(() => {
          signals.push(signal);
          onCall();
        }),
    });
    const options = { judge: "custom:stuck", concurrency: 1 };
    const called = new Promise<void>((resolve) => (onCall = resolve));
    for await (const event of evaluateDataset(rowsOf(5, "x"), options)) {
      await called;
      if (event.type === "start") break;
    }
    assert.deepEqual(
      signals.map(({ aborted }) => aborted),
      [true],
    );

    const abort = new AbortController();
    onCall = () => abort.abort(new Error("Enough"));
    const states = [];
    await assert.rejects(async () => {
      for await (const event of evaluateDataset(rowsOf(5, "x"), {
        ...options,
        signal: abort.signal,
      })) {
        if (event.type === "end") states.push(event.run.state);
      }
    }, /Enough/);
    assert.deepEqual(states, ["cancelled"]);
  });

  it("runs several targets side by side", async () => {
    registerJudge("fair");
    library.registerProvider({ name: "writer", version: 1, complete: ({ model }) => model });
    const target = ["custom:writer:good", "custom:writer:poor"];
    const { runs } = await judgeAll([{ input: "Write" }], { judge: "custom:fair", target });
    const rates = Object.fromEntries(runs.map((run) => [run.variant, run.summary.passRate]));
    assert.deepEqual(rates, { "custom:writer:good": 1, "custom:writer:poor": 0 });
  });

  it("names a row that is none", () =>
    assert.rejects(judgeAll([{}, 7 as never], { judge: "offline" }), /Row 2 must be an object/));
});

describe("compare and gate", () => {
  const judge = "custom:steady";
  before(() => registerJudge("steady"));

  it("compares runs in memory, and stored runs by id", async () => {
    for (const store of [undefined, scratchFolder()]) {
      const { run: base } = await judgeAll(rowsOf(30, "good"), { judge, store });
      const { run: next } = await judgeAll(rowsOf(30, "poor"), { judge, store });
      const { verdict, paired, delta } = await (store
        ? compare(base.runId, "latest", { store })
        : compare(base, next));
      assert.deepEqual([verdict, paired, delta.toFixed(6)], ["worse", 30, (-7 / 9).toFixed(6)]);
    }
  });

  it("reports stored runs, and says why it cannot report others", async () => {
    const store = scratchFolder();
    const { run: base } = await judgeAll(rowsOf(12, "good"), { judge, store });
    const { run: next } = await judgeAll(rowsOf(12, "poor"), { judge, store });
    assert.match(await report(next, { against: base }), /^<!doctype html>[^]*>Worse −7\.0/);
    assert.match(await report(base.runId, { store, format: "markdown" }), /^## .*\n\n.*100% pass/);
    await assert.rejects(report(base, { format: "pdf" as never }), /"html" or "markdown"/);
    const { run: unstored } = await judgeAll(rowsOf(1, "good"), { judge });
    await assert.rejects(report(unstored), /options\.store/);
  });

  it("passes the baseline's own rows, and fails worse ones", async () => {
    const file = join(scratchFolder({ "a.jsonl": jsonl(rowsOf(30, "good")) }), "a.jsonl");
    assert.equal((await setBaseline(file, { judge })).written, true);
    assert.equal((await gate(file, { judge })).passed, true);
    writeFileSync(file, jsonl(rowsOf(30, "poor")));
    assert.equal((await gate(file, { judge })).status, "failed");
  });
});

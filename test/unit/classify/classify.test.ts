import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { compareRuns } from "../../../src/app/history/compare-runs";
import { openRun } from "../../../src/app/history/stored-runs";
import { prepare } from "../../../src/app/prepare";
import { Workspace } from "../../../src/app/workspace/workspace";
import { classification } from "../../../src/core/classify/figures";
import { readDataset } from "../../../src/core/datasets/read-dataset";
import { fieldPathsOf } from "../../../src/core/datasets/mapping";
import { seededRandom } from "../../../src/core/stats/random";
import { checkSuite } from "../../../src/core/suite/check-suite";
import { fieldsOf } from "../../../src/core/targets/variables";
import { comparisonModel } from "../../../src/core/view-models/comparison";
import { describeScore, runModel } from "../../../src/core/view-models/run";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { follow, NO_KEYS, useJudge } from "../support/judging";

const classify = { column: "label" };
const rowsOf = (...pairs: [label: unknown, output: unknown][]) =>
  pairs.map(([label, output], n) => ({ text: `Ticket ${n}`, label, output }));
const round = (value: number | null) => value && Number(value.toFixed(4));

describe("a classifier", () => {
  const bench = useJudge();
  const run = (rows, suite = {}, options = {}) =>
    bench.judge(rows, { classify, ...suite }, options);

  function project(rows, suite) {
    const root = scratchFolder({ "rows.jsonl": jsonl(rows), "route.md": "Route: {{text}}" });
    const path = join(root, "rows.jsonl");
    const request = {
      source: { ...fileSource(path), path },
      suite: { classify, retries: 0, baseUrl: bench.server.baseUrl, ...suite },
      place: { suitePath: join(root, "rows.judge.yaml") },
      connection: NO_KEYS,
      workspace: new Workspace(root),
    };
    const report = async (kind) => (await (await prepare({ kind, ...request })).start()).report;
    return { root, request, report, write: (next) => writeFileSync(path, jsonl(next)) };
  }

  it("gives scikit-learn's figures, lists a cell's rows, and calls no judge", async () => {
    const { summary, view, outcomes } = await run(
      rowsOf(
        ["cat", "cat"],
        ["cat", "cat"],
        ["cat", "dog"],
        ["dog", "dog"],
        ["dog", "wolf"],
        ["emu", "cat"],
      ),
    );
    // precision_recall_fscore_support(y, p, labels=["cat", "dog", "emu"], zero_division=np.nan)
    const { accuracy, macroF1, classes, unknown } = summary.classification;
    assert.deepEqual([accuracy, round(macroF1), unknown], [0.5, 0.3889, 1]);
    assert.deepEqual(
      Object.values<Record<string, number>>(classes).map(({ precision, recall, f1, support }) =>
        [precision, recall, f1, support].map(round),
      ),
      [
        [0.6667, 0.6667, 0.6667, 3],
        [0.5, 0.5, 0.5, 2],
        [null, 0, 0, 1],
      ],
    );
    // statsmodels: proportion_confint(2, 3, method="agresti_coull")
    assert.deepEqual(classes.cat.recallInterval.map(round), [0.2024, 0.9437]);
    assert.equal(outcomes[2].verdict.feedback, 'Expected "cat", got "dog".');
    assert.equal(bench.server.requests.length, 0);
    assert.match(view.overview().notices.join(), /judge is not used/);

    const lines = async (filter) =>
      (await view.list({ sort: "line", filter: "all", search: "", classes: filter })).map(
        ({ line }) => line,
      );
    assert.deepEqual(await lines({ expected: "cat", actual: "cat" }), [1, 2]);
    assert.deepEqual(await lines({ actual: null }), [5]);
    const stored = (await openRun(bench.workspace, view.header.runId)).overview();
    assert.deepEqual(stored.summary.classification, summary.classification);
    assert.equal(describeScore(runModel(stored), runModel(stored).score), "Accuracy 50%");
  });

  it("forgives how a class is written, and nothing else", async () => {
    const right = rowsOf(
      ["Billing", ' "billing."\n'],
      ["billing", "**BILLING**."],
      ["billing", "```\nbilling\n```"],
      [1, "1.0"],
      [0, 0],
      [false, "False"],
      ["***", "***"],
      ["__proto__", "__proto__"],
    );
    const wrong = rowsOf(
      ["billing", "It is billing."],
      ["billing", ""],
      [1, "-1"],
      ["***", "*"],
      ["C++", "C"],
      ["a_b", "a b"],
    );
    const { outcomes, summary } = await run([...right, ...wrong]);
    assert.deepEqual(
      outcomes.map(({ verdict }) => verdict.pass),
      [...right.map(() => true), ...wrong.map(() => false)],
    );
    assert.equal(summary.classification.unknown, wrong.length);
    assert.equal(summary.classification.classes.Billing.support, 5);
    assert.equal(summary.labelAccuracy, null);
  });

  it("reads a path in the output, and in a column that holds JSON", async () => {
    const { outcomes } = await run(
      rowsOf(
        ["a", 'Here:\n```json\n{"kind": "A"}\n```'],
        ['{"kind": true}', { kind: true }],
        ["a", '{"kind": null}'],
        ["a", "a"],
      ),
      { classify: { ...classify, path: "kind" } },
    );
    assert.deepEqual(
      outcomes.map(({ verdict }) => verdict.pass),
      [true, true, false, false],
    );
    assert.match(
      outcomes[3].verdict.feedback,
      /Expected "a", got no class\. The answer is not JSON/,
    );
  });

  it("leaves rows without one class out of the figures, and refuses a column without any", async () => {
    const { outcomes, summary } = await run(
      rowsOf(["a", "a"], [" ", "a"], [null, "b"], [["a", "b"], "a"]),
    );
    assert.deepEqual(
      outcomes.map(({ status }) => status),
      ["scored", "not-applicable", "not-applicable", "error"],
    );
    assert.equal(summary.classification.classes.a.precision, 1);
    const rows = rowsOf([{ kind: "a" }, "a"]);
    await assert.rejects(run(rows), /rows.jsonl:1: This row has a list or an object in "label"/);
    await assert.rejects(run(rows, { classify: { column: "lable" } }), /"lable".*classify.column/);
    assert.match(
      checkSuite({ classify: { ...classify, colum: "a" } }).mistakes[0].message,
      /column, path/,
    );
  });

  it("keeps the class of a row that fails a check, which scores 0", async () => {
    const { summary } = await run(rowsOf(["a", "a"], ["b", "b"]), { checks: [{ contains: "a" }] });
    assert.deepEqual([summary.classification.accuracy, summary.score], [1, 0.5]);
  });

  it("knows the classes of rows that a subset leaves out", async () => {
    const { summary } = await run(
      rowsOf(["a", "b"], ["a", "a"], ["b", "b"], ["c", "c"]),
      {},
      { subset: { limit: 2 } },
    );
    const { unknown, classes, macroF1 } = summary.classification;
    assert.deepEqual([unknown, Object.keys(classes), round(macroF1)], [0, ["a", "b", "c"], 0.3333]);
  });

  it("hides the right class from a target, and takes a failed call for an error", async () => {
    const rows = ["secret", "secret", "other"].map((label, n) => ({ text: `Ticket ${n}`, label }));
    const { root, request } = project(rows, {
      prompt: "route.md",
      target: "openai-compatible:m",
      repeats: 2,
    });
    const answers = ["other", "nothing"];
    bench.server.respond = ({ text }) => {
      if (text.endsWith("0")) return { status: 400, body: { error: { message: "Refused." } } };
      return text.endsWith("1") ? "other" : answers.shift();
    };
    const { view, done } = await follow(await prepare({ kind: "evaluate", ...request }));
    await done;
    const { errors, score, classification: figures } = view.overview().summary;
    assert.deepEqual(
      [errors, score, figures.accuracy, figures.classes.secret.support],
      [1, 0.25, 0.25, 1],
    );
    assert.equal(round(figures.classes.other.precision), 0.3333);

    // What a program is sent.
    for await (const row of readDataset({
      ...request.source,
      fields: fieldPathsOf({ classify }),
    })) {
      assert.deepEqual(row.kind === "row" && Object.keys(fieldsOf(row)), ["input", "text"]);
    }
    writeFileSync(join(root, "route.md"), "Route: {{text}} {{label}}");
    await assert.rejects(
      prepare({ kind: "evaluate", ...request }),
      /"label", which holds the right class/,
    );
  });

  /** 20 rows of a, then 10 each of b and c. The first `wrong` get b. */
  const many = (wrong: number) =>
    rowsOf(
      ...Array.from("a".repeat(20) + "bc".repeat(10), (label, n): [string, string] => [
        label,
        n < wrong ? "b" : label,
      ]),
    );

  it("says in a comparison which classes moved", async () => {
    const [base, next] = [await run(many(0)), await run(many(10))];
    const model = comparisonModel(compareRuns(base.view, next.view), next.view.header.settings);
    assert.match(model.headline, /^Worse −25 pts/);
    assert.deepEqual(
      [...model.measures, ...model.classes].map(({ name, move }) => `${name} ${move}`),
      [
        "Accuracy 100% → 75%",
        "Macro F1 100% → 78%",
        "a: recall 100% → 50%",
        "b: precision 100% → 50%",
      ],
    );
  });

  it("fails the gate on a real drop, below a floor, and against a baseline of another column", async () => {
    const { request, report, write } = project(many(0), {});
    assert.equal((await report("baseline")).written, true);
    assert.equal((await report("gate")).status, "passed");
    write(many(1));
    assert.equal((await report("gate")).passed, true);
    write(many(10));
    const dropped = await report("gate");
    assert.equal(dropped.passed, false);
    assert.match(dropped.headline, /Accuracy fell from 100% to 75%/);
    assert.equal(dropped.stages[1].rows[0].message, 'Expected "a", got "b"');

    request.suite.gate = { tolerance: "50%", floors: { accuracy: 0.75, macroF1: 0.77 } };
    assert.equal((await report("gate")).passed, true);
    request.suite.gate.floors.macroF1 = 0.8;
    assert.match((await report("gate")).headline, /Macro F1 is 78%, below its floor of 80%/);

    write(many(0));
    request.suite.classify = { column: "Label" };
    assert.match((await report("gate")).headline, /another classify setting/);
  });

  it("has an interval for macro F1 that holds the true value", () => {
    // Each class is right in 80% of its rows and otherwise taken for the next, so F1 is known.
    const shares = [0.6, 0.25, 0.1, 0.05];
    const f1s = shares.map((own, k) => (1.6 * own) / (1.8 * own + 0.2 * shares.at(k - 1)));
    const truth = f1s.reduce((one, other) => one + other) / shares.length;
    const random = seededRandom(1);
    const draw = () => {
      let left = random();
      const k = shares.findIndex((share) => (left -= share) < 0);
      return { classes: { expected: `${k}`, actual: [`${random() < 0.8 ? k : (k + 1) % 4}`] } };
    };
    const held = Array.from({ length: 300 }, () => {
      const [low, high] = classification(Array.from({ length: 100 }, draw)).macroF1Interval;
      return low <= truth && truth <= high;
    });
    assert.ok(held.filter(Boolean).length / held.length >= 0.93);
  });
});

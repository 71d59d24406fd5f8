import assert from "node:assert/strict";
import { join } from "node:path";
import { inspectDataset } from "../../../src/app/datasets/inspect-dataset";
import { textSource } from "../../../src/app/datasets/sources";
import { planRun } from "../../../src/app/plan/plan";
import { locate } from "../../../src/app/plan/suite-files";
import { parseSuite } from "../../../src/core/suite/parse-suite";
import { withField } from "../../../src/core/suite/set-field";
import { scores } from "../../harness/model-server";
import { jsonl, scratchFolder } from "../../harness/scratch";
import { numberedRows, rowNumber, useJudge } from "../support/judging";

const sourceOf = (rows, more = "") => textSource("rows.jsonl", jsonl(rows) + more);
const chosen = async (source, subset) =>
  (await planRun({ source, subset })).rows.map(({ id }) => id);

describe("validating a dataset", () => {
  const problemsOf = async (rows) =>
    (await inspectDataset(sourceOf(rows))).problems.map(({ line, severity }) => [line, severity]);

  it("places blank fields, repeated ids and repeated content", async () => {
    const row = { input: "q", output: "", reference: "r" };
    const rows = [
      { id: 1, ...row },
      { id: 2, ...row, input: " " },
      { id: 1, ...row, input: "other" },
      { id: 4, ...row },
      { id: 5, ...row, reference: "" },
    ];
    assert.deepEqual(await problemsOf(rows), [
      [2, "error"],
      [3, "warning"],
      [4, "warning"],
      [5, "warning"],
    ]);
  });

  it("finds nothing wrong with inputs or variables alone", async () => {
    assert.deepEqual(await problemsOf([{ input: "a" }, { input: "b" }]), []);
    assert.deepEqual(await problemsOf([{ topic: "a" }, { topic: "b" }]), []);
  });

  it("says when every output is empty, or no field is known", async () => {
    const noticesOf = async (rows) => (await inspectDataset(sourceOf(rows))).notices.join();
    const empty = { input: "a", output: "" };
    assert.match(await noticesOf([empty, empty]), /empty in all of 2 rows/);
    assert.equal(await noticesOf([empty, { input: "b", output: "B" }]), "");
    assert.match(await noticesOf([{ foo: "a" }, { foo: "b" }]), /No field has a known name/);
  });

  it("refuses a mapped path that no row has, and not one that some lack", async () => {
    const rows = [
      { input: "a", output: "A", meta: { gold: "G" } },
      { input: "b", output: "B" },
    ];
    const plan = (reference) =>
      planRun({ source: sourceOf(rows), suite: { fields: { reference } } });
    await assert.rejects(plan("meta.glod"), /No row has "meta\.glod"/);
    assert.deepEqual(
      (await plan("meta.gold")).held.map(({ kind }) => kind),
      ["row", "row"],
    );
  });

  it("gives a fingerprint that follows the content, and not the order or the names", async () => {
    const of = async (rows) => (await inspectDataset(sourceOf(rows))).fingerprint;
    const [first, second] = [
      { input: "a", output: "1" },
      { input: "b", output: "2" },
    ];
    assert.equal(await of([first, second]), await of([{ question: "b", answer: "2" }, first]));
    assert.notEqual(await of([first, second]), await of([first, { ...second, output: "3" }]));
  });
});

describe("planning a run", () => {
  const bench = useJudge();

  it("draws a sample by seed and identity, whatever the file's order", async () => {
    const rows = numberedRows(50);
    const first = await chosen(sourceOf(rows), { sample: 5, seed: 1 });
    assert.equal(first.length, 5);
    assert.deepEqual(
      await chosen(sourceOf(rows.toReversed()), { sample: 5, seed: 1 }),
      first.toReversed(),
    );
    assert.notDeepEqual(await chosen(sourceOf(rows), { sample: 5, seed: 2 }), first);
  });

  it("filters by tag before the limit, and keeps a row whose tags cannot be read", async () => {
    const rows = numberedRows(6).map((row, n) => ({ ...row, tags: [n % 2 ? "Odd" : "even"] }));
    assert.deepEqual(await chosen(sourceOf(rows), { tags: ["odd"], limit: 2 }), ["r1", "r3"]);
    assert.equal((await chosen(sourceOf(rows, "{oops\n"), { tags: ["odd"] })).length, 4);
    await assert.rejects(
      chosen(sourceOf(rows), { tags: ["od"] }),
      /Its tags include "even", "Odd"/,
    );
  });

  it("breaks scores down by tag, each beside its coverage", async () => {
    const marks = [10, 1, undefined];
    bench.server.respond = (request) => {
      const mark = marks[rowNumber(request)];
      return mark ? scores(request, mark) : { status: 422 };
    };
    const rows = numberedRows(3).map((row, n) => ({ ...row, tags: n ? ["all"] : ["all", "top"] }));
    const { summary } = await bench.judge(rows);
    assert.deepEqual(
      summary.tags.map(({ tag, rows, scored, score }) => [tag, rows, scored, score]),
      [
        ["all", 3, 2, 0.5],
        ["top", 1, 1, 1],
      ],
    );
  });

  it("asks about an ambiguous field, and goes on once the suite settles it", async () => {
    const rows = [{ question: "q", answer: "Ours", response: "Theirs" }];
    const ambiguity = { field: "output", candidates: ["answer", "response"] };
    await assert.rejects(bench.judge(rows), { ambiguity });

    const text = withField("# Mine\ncriteria: [tone]\n", "output", "response");
    assert.match(text, /^# Mine\ncriteria: \[tone\]\n/);
    const { view } = await bench.judge(rows, parseSuite(text).suite);
    assert.equal(view.header.mapping.fields.output, "response");
    assert.match(bench.server.requests[0].text, /Theirs/);
    assert.doesNotMatch(bench.server.requests[0].text, /Ours/);
  });

  it("finds a suite's dataset in any format, and does not guess between two", async () => {
    const files = {
      "a.judge.yaml": "",
      "a.csv": "",
      "b.judge.yaml": "",
      "b.csv": "",
      "b.json": "",
    };
    const folder = scratchFolder(files);
    assert.equal((await locate(join(folder, "a.judge.yaml"))).datasetPath, join(folder, "a.csv"));
    await assert.rejects(locate(join(folder, "b.judge.yaml")), /b\.json or b\.csv/);
  });
});

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Calibration } from "../../../src/app/trust/calibration";
import { describeCorrected, figureLines } from "../../../src/core/trust/calibration/wording";
import { pairScores, scores } from "../../harness/model-server";
import { numberedRows, rowNumber, useJudge } from "../support/judging";
import { assertNear } from "../support/near";

describe("calibration against labels", () => {
  const bench = useJudge();
  const numberOf = (id: string) => Number(id.slice(1));
  const ids = (queue) => queue.rows.map(({ id }) => id);

  /** By default the judge fails every fourth row. */
  async function open(rows, scoreOf = (n: number): number => (n % 4 === 0 ? 3 : 9), suite = {}) {
    bench.server.respond = (request) => scores(request, scoreOf(rowNumber(request)));
    const { view } = await bench.judge(rows, suite, { cache: "off" });
    return new Calibration(view, join(bench.workspace.root, "rows.jsonl"), suite);
  }

  /** The person fails every second row. */
  async function labelFromQueue(calibration: Calibration, count: number) {
    const offered = ids(await calibration.queue("random", count));
    for (const id of offered) {
      await calibration.label(id, numberOf(id) % 2 === 0 ? "fail" : "pass", { chosen: "random" });
    }
    return offered;
  }

  async function corrected(calibration: Calibration) {
    return (await calibration.report()).corrected as Record<string, never>;
  }

  describe("bias", () => {
    // The judge passes the long answers alone, while the person's labels ignore length.
    const isLong = (n: number) => n % 4 < 2;
    const rows = numberedRows(80).map((row, n) => ({
      ...row,
      output: isLong(n) ? row.output.repeat(9) : row.output,
    }));
    const byLength = (n: number) => (isLong(n) ? 9 : 3);
    const length = async (calibration: Calibration) =>
      (await calibration.report()).bias.measures.find(({ code }) => code === "verbosity");

    it("rests on the file's random labels, and lists the rows by them", async () => {
      bench.server.respond = (request) => scores(request, byLength(rowNumber(request)));
      const { view } = await bench.judge(rows);
      const calibration = new Calibration(view, join(bench.workspace.root, "rows.jsonl"));
      assert.equal((await length(calibration)).status, "cannot-tell");
      const labelled = await labelFromQueue(calibration, 40);
      const { status, effect, shownRows } = await length(calibration);
      assert.deepEqual([status, effect.control, effect.rows], ["warning", "labels", 40]);

      const wrong = labelled.filter((id) => [0, 3].includes(numberOf(id) % 4));
      const query = { sort: "line", filter: "bias-verbosity", search: "" } as const;
      const listed = await view.list(query, await calibration.labelsForBias());
      assert.deepEqual(listed.map(({ id }) => id).sort(), wrong.sort());
      assert.equal(shownRows, wrong.length);
    });

    it("does not rest on rows that were picked by hand", async () => {
      const calibration = await open(rows, byLength);
      for (const [n, { id }] of rows.slice(0, 40).entries()) {
        await calibration.label(id, n % 2 === 0 ? "fail" : "pass");
      }
      assert.equal((await length(calibration)).effect.control, "none");
    });
  });

  describe("the file", () => {
    it("keeps a label with its note, changes it, and gives way to the dataset's", async () => {
      const calibration = await open([{ ...numberedRows(1)[0], label: "yes" }]);
      const shown = async () => (await calibration.report()).labels[0];
      await calibration.label("r0", "pass", { note: "Fine." });
      await calibration.label("r0", "fail");
      const place = { id: "r0", line: 1, stale: false };
      assert.deepEqual(await shown(), { ...place, value: "fail", source: "hand", note: "Fine." });
      await calibration.remove("r0");
      assert.deepEqual(await shown(), { ...place, value: "pass", source: "dataset" });
    });

    it("calls a label stale while its output differs, and no longer", async () => {
      const [row] = numberedRows(1);
      await (await open([row])).label("r0", "pass");
      const changed = await (await open([{ ...row, output: "Other." }])).report();
      assert.deepEqual([changed.labels[0].stale, changed.agreement.rows], [true, 0]);
      assert.match(changed.notices[0], /1 stale label/);
      const back = await (await open([{ ...row, reference: "New." }])).report();
      assert.deepEqual([back.labels[0].stale, back.agreement.rows], [false, 1]);
    });

    it("reads both sides of a git conflict, and the later label of a row stands", async () => {
      const calibration = await open(numberedRows(3));
      const { labelsPath } = calibration;
      await calibration.label("r0", "pass");
      const base = readFileSync(labelsPath, "utf8");
      writeFileSync(`${labelsPath}.base`, base);
      await calibration.label("r1", "pass");
      await calibration.label("r2", "pass");
      const theirs = readFileSync(labelsPath, "utf8").slice(base.length);
      writeFileSync(`${labelsPath}.theirs`, base + theirs);
      await calibration.label("r2", "fail");
      writeFileSync(labelsPath, readFileSync(labelsPath, "utf8").replace(theirs, ""));
      const merge = ["merge-file", labelsPath, `${labelsPath}.base`, `${labelsPath}.theirs`];
      assert.throws(() => execFileSync("git", merge), { status: 1 });

      const { labels, notices } = await calibration.report();
      assert.deepEqual(
        labels.map(({ value }) => value),
        ["pass", "pass", "fail"],
      );
      assert.deepEqual(notices, []);
    });

    it("loses nothing to a torn line or a second writer, and refuses a later format", async () => {
      const [one, other] = [await open(numberedRows(2)), await open(numberedRows(2))];
      writeFileSync(one.labelsPath, '{"format":1,"id":');
      await Promise.all([one.label("r0", "pass"), other.label("r1", "fail")]);
      const { labels, notices } = await one.report();
      assert.equal(labels.length, 2);
      assert.match(notices[0], /Cannot read rows\.labels\.jsonl:1\./);
      appendFileSync(one.labelsPath, '{"format":2}\n');
      await assert.rejects(one.label("r0", "fail"), /:4 was written by a newer JudgeLens/);
    });

    it("refuses a label that does not suit the run", async () => {
      const calibration = await open(numberedRows(1));
      await assert.rejects(
        calibration.label("r0", "tie"),
        /Use pass, fail or a number from 1 to 10/,
      );
      await assert.rejects(calibration.label("r0", 11), /11 is not a label/);
      await assert.rejects(calibration.label("r9", "pass"), /no row r9/);
    });
  });

  describe("the queues", () => {
    it("orders the random one alike whatever the verdicts, lines and labels", async () => {
      const rows = numberedRows(12);
      const order = ids(await (await open(rows)).queue("random"));
      assert.notDeepEqual(
        order,
        rows.map(({ id }) => id),
      );
      const other = await open(rows.toReversed(), (n) => 1 + (n % 10));
      await labelFromQueue(other, 2);
      await other.skip(order[2], "random");
      await other.label(order[3], "pass");
      assert.deepEqual(ids(await other.queue("random")), order.slice(3));
      await other.remove(order[0]);
      assert.equal(ids(await other.queue("random"))[0], order[0]);
    });

    it("offers the closest calls that have no label", async () => {
      const calibration = await open(numberedRows(5), (n) => [1, 9, 7, 6, 10][n]);
      await calibration.label("r3", "pass", { chosen: "unsure" });
      assert.deepEqual(ids(await calibration.queue("unsure")), ["r2", "r1", "r4", "r0"]);
    });
  });

  describe("agreement", () => {
    it("lists each cell's rows, and ranks grades", async () => {
      const rows = numberedRows(5).map((row, n) => ({ ...row, label: [2, 9, 4, 10, 8][n] }));
      const { agreement } = await (await open(rows, (n) => [1, 10, 8, 9, 7][n])).report();
      assert.deepEqual(agreement.confusion.cells, [
        [["r1", "r3", "r4"], []],
        [["r2"], ["r0"]],
      ]);
      const { accuracy, sensitivity, specificity } = agreement;
      assert.deepEqual([accuracy.value, sensitivity.value, specificity.value], [0.8, 1, 0.5]);
      assertNear(agreement.spearman.value, 1 - (6 * 4) / (5 * 24));
    });

    it("says what is undefined when every row passes", async () => {
      const rows = numberedRows(3).map((row) => ({ ...row, label: "pass" }));
      const { agreement } = await (await open(rows, () => 9)).report();
      assert.deepEqual(
        figureLines(agreement).map(({ text }) => text),
        [
          "100% (44% to 100%)",
          "undefined: both sides gave every row the same verdict",
          "100% (44% to 100%)",
          "undefined: no row is labelled fail",
        ],
      );
    });

    it("has three classes in pairwise, where a tie is half a win", async () => {
      bench.server.respond = (request) => pairScores(request, 8, 3);
      const rows = ["a", "tie", "b", "b"].map((label, n) => ({
        id: `r${n}`,
        input: `Q${n}`,
        output_a: "x",
        output_b: "y",
        label,
      }));
      const { view } = await bench.judge(rows, { bothOrders: false });
      const calibration = new Calibration(view, join(bench.workspace.root, "rows.jsonl"));
      const { confusion } = (await calibration.report()).agreement;
      assert.deepEqual(
        confusion.cells.map(([judgedA]) => judgedA),
        [["r0"], ["r1"], ["r2", "r3"]],
      );
      const { measure, value } = await corrected(calibration);
      assert.deepEqual([measure, value], ["win", 0.625]);
    });
  });

  describe("the corrected rate", () => {
    it("counts down to 30 random labels, and then corrects a lenient judge", async () => {
      const calibration = await open(numberedRows(80));
      const [first] = await labelFromQueue(calibration, 29);
      const [, byHand, unsure] = ids(await calibration.queue("random"));
      await calibration.label(byHand, "pass");
      await calibration.label(unsure, "pass", { chosen: "unsure" });
      assert.match(
        describeCorrected((await calibration.report()).corrected),
        /needs 1 more random label\./,
      );

      await labelFromQueue(calibration, 1);
      await calibration.label(first, numberOf(first) % 2 === 0 ? "fail" : "pass");
      const { labels, raw, interval } = await corrected(calibration);
      assert.deepEqual([labels, raw["value"]], [30, 0.75]);
      assert.ok(interval[0] < 0.5 && interval[1] > 0.5 && interval[1] < 0.75);
    });

    it("widens for skipped rows, and leaves out rows in error", async () => {
      const calibration = await open(numberedRows(60), (n) => (n === 1 ? 99 : 9));
      await labelFromQueue(calibration, 30);
      const before = await corrected(calibration);
      for (const id of ids(await calibration.queue("random", 10)))
        await calibration.skip(id, "random");
      const after = await corrected(calibration);
      assert.deepEqual([after.skipped, after.value], [10, before.value]);
      assert.ok(after.interval[0] < before.interval[0] - 0.05);
      assert.ok(after.interval[1] > before.interval[1] + 0.05);
      assert.match((await calibration.report()).notices[0], /leave out 1 of 60 rows/);
      assert.ok(!ids(await calibration.queue("random", 60)).includes("r1"));
    });

    it("does not rest on the labels that happened to outlive a change", async () => {
      const rows = numberedRows(50);
      const [first] = await labelFromQueue(await open(rows), 40);
      const edited = await open(
        rows.map((row) => (row.id === first ? { ...row, output: "New." } : row)),
      );
      const { status, needed, waiting } = await corrected(edited);
      assert.deepEqual([status, needed, waiting], ["too-few-labels", 1, 39]);
      await labelFromQueue(edited, 1);
      assert.equal((await corrected(edited)).labels, 40);
    });

    it("takes a dataset's partial labels as random only if the suite says so", async () => {
      const rows = numberedRows(40).map((row, n) => (n < 32 ? { ...row, label: "pass" } : row));
      assert.equal((await corrected(await open(rows))).needed, 30);
      const { labels, interval } = await corrected(
        await open(rows, undefined, { labelsAreRandom: true }),
      );
      assert.equal(labels, 32);
      assert.ok(interval[0] < 0.9, "32 passes do not prove that all pass");
    });
  });
});

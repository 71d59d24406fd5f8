import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileSource } from "../../../src/app/datasets/sources";
import { compareRuns, rowChange } from "../../../src/app/history/compare-runs";
import { prepare } from "../../../src/app/prepare";
import { Calibration } from "../../../src/app/trust/calibration";
import { agreementBetween } from "../../../src/app/trust/judge-agreement";
import { SequentialComparison } from "../../../src/core/compare/sequential";
import { pairScores, scores } from "../../harness/model-server";
import { jsonl } from "../../harness/scratch";
import { NO_KEYS, useJudge } from "../support/judging";

/** Every row has this input, and the judge gives the grade that the answer names. */
const row = (shop: string, grade: number, more = "") => ({
  input: "When do you open?",
  contexts: [`The ${shop} shop.`],
  output: `Grade ${grade}.${more}`,
});
const [north, south, east] = [row("north", 10), row("south", 1), row("east", 7)];

describe("rows that share an input", () => {
  const bench = useJudge();
  const inRoot = (name: string) => join(bench.workspace.root, name);
  const judge = async (rows, options = {}) =>
    (await bench.judge(rows, { mode: "pointwise" }, options)).view;
  const idOn = (view, line: number) => view.rows().find((one) => one.line === line).id;

  beforeEach(() => {
    bench.server.respond = (request) => {
      const grades = [...request.text.matchAll(/Grade (\d+)/g)].map(([, grade]) => Number(grade));
      return request.pairwise
        ? pairScores(request, grades[0], grades[1])
        : scores(request, grades[0]);
    };
  });

  async function run(kind: "gate" | "baseline", rows, suite = {}, options = {}) {
    writeFileSync(inRoot("rows.jsonl"), jsonl(rows));
    const request = {
      ...bench.request([], { mode: "pointwise", checks: [{ regex: "Grade (10|7)" }], ...suite }),
      source: fileSource(inRoot("rows.jsonl")),
      place: { suitePath: inRoot("rows.judge.yaml") },
      connection: NO_KEYS,
      ...options,
    };
    return (await (await prepare({ ...request, kind: kind as "gate" })).start()).report;
  }

  describe("in the gate", () => {
    it("pass when they are moved, also against a baseline with no hash of their inputs", async () => {
      await run("baseline", [north, south, east]);
      const path = inRoot("rows.baseline.json");
      for (const edit of [(text) => text, (text) => text.replace(/"inputHash":"\w+",/g, "")]) {
        writeFileSync(path, edit(readFileSync(path, "utf8")));
        const { status, coverage, notices } = await run("gate", [south, east, north]);
        assert.deepEqual([status, coverage.changed, notices], ["passed", 0, []]);
      }
    });

    it("pass when they are moved and reworded, in every sample too", async () => {
      await run("baseline", [north, south, east]);
      const rows = [row("south", 1, " Sorry."), row("east", 7, " Yes."), row("north", 10, " Hi.")];
      for (const subset of [undefined, ...[0, 1, 2, 3].map((seed) => ({ sample: 2, seed }))]) {
        assert.equal((await run("gate", rows, {}, { subset })).status, "passed");
      }
    });

    it("count a deleted row as missing, and still compare the row that took its id", async () => {
      await run("baseline", [north, south, east]);
      assert.match((await run("gate", [east, south])).headline, /1 row is missing/);
      const { status, stages } = await run("gate", [east, south], { gate: { allowMissing: 1 } });
      assert.deepEqual([status, stages[2].measures[0].change.paired], ["passed", 2]);
    });

    it("name a deleted row by what the history knows of it", async () => {
      await run("baseline", [north, { ...east, input: "Where are you?" }]);
      for (let again = 0; again < 2; again++) {
        const [{ line, preview, message }] = (await run("gate", [north])).stages[0].rows;
        assert.deepEqual(
          [line, preview, message],
          [null, "Where are you?", "No longer in the dataset. It was on line 2."],
        );
      }
    });

    describe("that differ only in their answers", () => {
      const answers = (count: number, grade: number, word: string) =>
        Array.from({ length: count }, (_, n) => row("north", grade, ` ${word} ${n}`));
      const [kept, edited, fresh] = ["kept", "edited", "new"].map((word) => answers(5, 9, word));
      const junk = answers(5, 1, "junk");
      const unchecked = { checks: undefined };
      const GUESS = /Paired by guess: 10 new or changed rows.*Give each row an id/;

      it("fail when some turn to junk, wherever new ones are put", async () => {
        await run("baseline", [...edited, ...kept], unchecked);
        for (const rows of [
          [...fresh, ...junk, ...kept],
          [...junk, ...fresh, ...kept],
          [...fresh, ...kept, ...junk],
        ]) {
          const { status, headline, notices } = await run("gate", rows, unchecked);
          assert.equal(status, "failed");
          assert.match(headline, /Score fell from 9\.0 to 5\.0 on 10 rows/);
          assert.match(notices.join(), GUESS);
        }
      });

      it("pass with no such notice when rows are only added, or one is edited", async () => {
        await run("baseline", kept, unchecked);
        for (const rows of [
          [...junk, ...kept],
          [fresh[0], ...kept.slice(1)],
        ]) {
          const { status, notices } = await run("gate", rows, unchecked);
          assert.equal(status, "passed");
          assert.doesNotMatch(notices.join(), /guess/);
        }
      });

      it("are not paired by their scores when all are drawn again", async () => {
        // Eight fall and three rise. Sorted by score, five would fall and none rise.
        await run("baseline", [...answers(8, 9, "a"), ...answers(3, 1, "a")], unchecked);
        const rows = [...answers(8, 1, "b"), ...answers(3, 9, "b")];
        const { status, notices } = await run("gate", rows, unchecked);
        assert.equal(status, "inconclusive");
        assert.match(notices.join(), /Paired by guess: 11/);
      });

      it("do not hide a drop behind deletions that are allowed", async () => {
        await run("baseline", [...junk, ...edited], unchecked);
        const suite = { ...unchecked, gate: { allowMissing: 5 } };
        assert.equal((await run("gate", answers(5, 1, "worse"), suite)).status, "failed");
      });

      it("do not let an old failure of a check excuse a row that may be new", async () => {
        await run("baseline", [row("north", 1)]);
        const { headline } = await run("gate", [row("north", 2), row("north", 10)]);
        assert.match(headline, /1 row newly fails a check/);
      });

      it("draw a warning from a comparison too", async () => {
        const base = await judge([...edited, ...kept]);
        const { warnings } = compareRuns(base, await judge([...fresh, ...junk, ...kept]));
        assert.deepEqual(
          warnings.map(({ code }) => code),
          ["guessed"],
        );
        assert.match(warnings[0].message, GUESS);
        const grown = await judge([...fresh, ...edited, ...kept]);
        assert.deepEqual(compareRuns(base, grown).warnings, []);
      });
    });

    it("meet production's output for the same row", async () => {
      writeFileSync(
        inRoot("live.jsonl"),
        jsonl([row("south", 1, " Old."), row("north", 10, " Old.")]),
      );
      const suite = { checks: undefined, gate: { tournament: { outputs: "live.jsonl" } } };
      const { stages } = await run("gate", [north, south], suite);
      assert.match(stages[3].notes[0], /0 won, 2 tied, 0 lost/);
    });

    it("are named when their inputs have changed, and not when their answers have", async () => {
      const [one, two] = [
        { id: "one", ...north },
        { id: "two", ...east },
      ];
      await run("baseline", [one, two]);
      const { notices } = await run("gate", [
        { ...one, output: "Grade 10!" },
        { ...two, input: "Are you a shop?" },
      ]);
      assert.match(
        notices.join(),
        /^The inputs of 1 row have changed since the baseline \(line 2\)/,
      );
    });
  });

  describe("in two runs", () => {
    it("pair for a comparison, a row's before and after, and the judges' agreement", async () => {
      const base = await judge([north, south, east]);
      const next = await judge([row("west", 4), east, row("north", 9), south]);
      const { paired, moved, unpaired } = compareRuns(base, next);
      assert.deepEqual([paired, moved.map(({ line }) => line)], [3, [3]]);
      assert.deepEqual(
        unpaired.map(({ line, reason }) => [line, reason]),
        [[1, "added"]],
      );
      const { before, after } = await rowChange(base, next, idOn(next, 3));
      assert.deepEqual([before.output, after.output], ["Grade 10.", "Grade 9."]);
      const agreement = await agreementBetween(base, next);
      assert.deepEqual([agreement.paired, agreement.changed, agreement.unjudged], [2, 1, 1]);
    });

    it("do not stand in for one another where each run took other rows", async () => {
      const rows = [north, { ...north, output: "Grade 2." }];
      const base = await judge(rows, { select: ({ line }) => line === 1 });
      const next = await judge(rows, { select: ({ line }) => line === 2 });
      assert.equal(compareRuns(base, next).paired, 0);
    });

    it("pair in the test that stops a save early", async () => {
      const base = await judge([north, south, east]);
      const rows = (await judge([row("west", 4), south, east, north])).rows();
      const test = SequentialComparison.forPlan(base.rows(), { rows, selection: false }, 1);
      for (const one of rows) test.add(one);
      assert.deepEqual([test.taken, test.decision().delta], [4, 0]);
    });
  });

  describe("with labels", () => {
    async function open(rows) {
      const view = await judge(rows);
      const labels = new Calibration(view, inRoot("rows.jsonl"));
      return {
        label: (line: number, value) => labels.label(idOn(view, line), value),
        remove: (line: number) => labels.remove(idOn(view, line)),
        shown: async () =>
          (await labels.report()).labels.map(
            ({ line, value, stale }) => `${line} ${value}${stale ? " stale" : ""}`,
          ),
      };
    }

    it("keep them when they move, also from a file with no hash of their inputs", async () => {
      const first = await open([north, south]);
      await first.label(1, "pass");
      await first.label(2, "fail");
      const path = inRoot("rows.labels.jsonl");
      writeFileSync(path, readFileSync(path, "utf8").replace(/"inputHash":"\w+",/g, ""));
      const moved = await open([east, south, north]);
      assert.deepEqual(await moved.shown(), ["2 fail", "3 pass"]);
      await moved.label(3, "fail");
      await moved.remove(2);
      assert.deepEqual(await (await open([north, south])).shown(), ["1 fail"]);
    });

    it("tell one answer apart by its contexts", async () => {
      await (await open([north])).label(1, "pass");
      const inserted = await open([row("west", 10), north]);
      assert.deepEqual(await inserted.shown(), ["2 pass"]);
      await inserted.label(1, "fail");
      assert.deepEqual(await inserted.shown(), ["1 fail", "2 pass"]);
      assert.deepEqual(await (await open([north, row("west", 10)])).shown(), ["1 pass", "2 fail"]);
    });

    it("show a stale label on the row that it was for", async () => {
      await (await open([north, south])).label(1, "pass");
      assert.deepEqual(await (await open([south, row("north", 9)])).shown(), ["2 pass stale"]);
    });
  });
});

import assert from "node:assert/strict";
import { join } from "node:path";
import { rejudgeJob } from "../../../src/extension/judging/job";
import { lensTitle } from "../../../src/extension/marks/row-labels";
import { statusOf } from "../../../src/extension/run-labels";
import { stepsFor, stepsOf } from "../../harness/reference-model";
import { waitFor } from "../../harness/wait";
import { play } from "../support/open-dataset";

describe("rows without ids", () => {
  const cases = {
    "keep their verdicts when one with the same input is inserted above, and judged": [
      [["insert", 0, 0, 4], ["re-judge", 0], ["save dataset"], ["reload"]],
      ["1.0", "3.0", "4.0", "6.0", "2.0"],
    ],
    "are all scored once a broken line is repaired, and retried": [
      [["break", 2], ["evaluate"], ["repair", 3, 0], ["retry"], ["save dataset"], ["reload"]],
      ["3.0", "4.0", "6.0", "2.0"],
    ],
    "leave the mean and the export when they are retyped or deleted": [
      [
        ["retype", 2, 3, 0],
        ["delete", 0],
      ],
      ["4.0", "Not judged", "2.0"],
    ],
    "keep a verdict whose re-judge is refused": [
      [["failure", 0], ["re-judge", 0], ["reload"]],
      ["3.0", "4.0", "6.0", "2.0"],
    ],
  };
  for (const [title, [script, lenses]] of Object.entries(cases)) {
    it(title, async () => {
      const steps = stepsOf(script);
      assert.deepEqual(steps.at(-1).expected.lenses, lenses);
      await play(steps);
    });
  }

  it("are not taken for deleted when a run read their input from another field", () =>
    play(stepsOf([]), async ({ dataset, given }) => {
      given.text = given.text.replaceAll('{"input"', '{"topic":"Question 5?","input"');
      const { suite } = given;
      given.suite = { ...suite, fields: { input: "topic" } };
      await dataset.carryOut({});
      given.suite = suite;
      dataset.index.expire();
      await dataset.index.settled();
      assert.equal(statusOf(dataset).text.split("run · ").at(-1), "2.5 / 10 · 4 of 4 scored");
    }));

  it("keep a verdict whose re-judge meets a dropped connection", () =>
    play(stepsOf([]), async ({ dataset, given, server }) => {
      server.respond = () => ({ hangUp: true });
      given.suite.retries = 0;
      const [row] = dataset.index.at(1);
      await dataset.carryOut(rejudgeJob(dataset, row));
      const verdict = dataset.history.verdictOf(row);
      assert.match(lensTitle(verdict, verdict.view.header.settings), /3\.0 \/ 10.*re-judge failed/);
      assert.equal(statusOf(dataset).text, "3.8 / 10 · 4 of 4 scored");
    }));

  it("keep a verdict whose re-judge finds no server, which stops it", () =>
    play(stepsOf([]), async ({ dataset, given, server }) => {
      await server.close();
      // The first attempt may still find an open connection, and read as a dropped one.
      given.suite.retries = 1;
      const [row] = dataset.index.at(1);
      const [{ end }] = await dataset.carryOut(rejudgeJob(dataset, row));
      assert.equal(end.error.code, "unreachable");
      const verdict = dataset.history.verdictOf(row);
      assert.match(lensTitle(verdict, verdict.view.header.settings), /3\.0 \/ 10/);
      assert.equal(statusOf(dataset).text, "3.8 / 10 · 4 of 4 scored");
    }));
});

describe("a prompt that is made worse after its suite has gained another", () => {
  it("is compared with its own last run, in the status bar as in the panel", () => {
    const steps = stepsOf(
      [
        ["save", 4],
        ["add variant", 4],
        ["save", 1],
      ],
      { hasTarget: true },
    );
    return play(steps, async ({ dataset, given }) => {
      const view = dataset.history.shown;
      const standing = await waitFor("the verdict", () => dataset.assess(view).standing);
      assert.match(standing.change, /−3\.0/);
      const status = statusOf(dataset, join(given.workspace.root, "first.prompt.md")).text;
      assert.ok(status.startsWith(standing.short), status);
      assert.match(status, /4\.8 \/ 10 · 4 of 4 scored · first\.prompt\.md$/);
    });
  });
});

const SEEDS = Number(process.env.JUDGELENS_SEEDS ?? 10);

describe("a random sequence of an author's actions", () => {
  for (let seed = 1; seed <= SEEDS; seed++) {
    it(`leaves the screen true of a dataset's own outputs, with seed ${seed}`, () =>
      play(stepsFor(seed, 40)));
    it(`leaves the screen true of prompts and their variants, with seed ${seed}`, () =>
      play(stepsFor(seed, 40, { hasTarget: true })));
  }
});

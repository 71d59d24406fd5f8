import assert from "node:assert/strict";
import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { Workspace } from "../../../src/app/workspace/workspace";
import { runModel } from "../../../src/core/view-models/run";
import { DatasetState } from "../../../src/extension/datasets/dataset-state";
import * as engine from "../../../src/extension/engine";
import {
  prepareJob,
  rejudgeJob,
  retryJob,
  variantToShow,
} from "../../../src/extension/judging/job";
import { lensTitle } from "../../../src/extension/marks/row-labels";
import { statusOf } from "../../../src/extension/run-labels";
import { startModelServer } from "../../harness/model-server";
import { byContent, respondAs, type Step, stepsFor, stepsOf } from "../../harness/reference-model";
import { scratchFolder } from "../../harness/scratch";
import { waitFor } from "../../harness/wait";
import { NO_KEYS } from "../support/judging";

/** After these, all that is known comes from the store. */
const REOPENING = ["close", "reload", "rename"];

/** The editor's state logic, over a text and a suite that the test holds in place of documents. */
class OpenDataset extends DatasetState {
  constructor(
    readonly file: string,
    private readonly given: { workspace: Workspace; text: string; suite },
  ) {
    super(file);
  }

  changed() {}
  onRead() {}
  snapshot = async () => {
    const { text } = this.given;
    return {
      source: engine.textSource(basename(this.file), text, this.file),
      text,
      readsText: true,
    };
  };
  reading = () => ({ suite: this.given.suite, fields: {} });
  suites = async () => [{ layers: { suite: this.given.suite }, place: this.place }];
  storeForNewRuns = async () => this.given.workspace;
  storesWithRuns = async () => {
    const store = this.given.workspace;
    return [{ store, name: store.datasetName({ name: "", path: this.file }) }];
  };
  assessNow = (view) => engine.assessChange(this.given.workspace, view, { mayRunGit: false });

  get place() {
    const { root } = this.given.workspace;
    return { root, suitePath: join(root, "rows.judge.yaml") };
  }

  async carryOut(job) {
    const { workspace, suite } = this.given;
    const { source } = await this.snapshot();
    const request = { source, suite, workspace, place: this.place, connection: NO_KEYS };
    const task = await prepareJob(job, { ...request, select: job.select }, engine);
    const runs = await task.start({
      onEvent: (event) => {
        const view = event.type === "start" && variantToShow(event.runs, job, this.history.newest);
        this.follow(event, workspace);
        if (view) this.history.focusOn(view);
      },
    });
    this.endRun();
    return runs;
  }
}

/** `then` goes on from where the steps end. */
async function play(steps: Step[], then?) {
  let refused;
  const server = await startModelServer(respondAs(() => refused));
  const root = scratchFolder();
  const given = { workspace: new Workspace(root), text: "", suite: undefined };
  const { baseUrl } = server;
  let dataset: OpenDataset;

  async function take(step: Step, before: Step | undefined) {
    const { action, files } = step;
    const [path, prompt] = [join(root, step.dataset), join(root, step.prompt)];
    const target = {
      prompt: Object.keys(files),
      target: { model: "openai-compatible:writer", baseUrl },
    };
    refused = step.refused;
    given.text = step.text;
    given.suite = {
      judge: "openai-compatible:judge",
      baseUrl,
      ...(step.prompt in files && target),
    };
    if (action === "rename") {
      const key = step.dataset === before.dataset ? "prompt" : "dataset";
      const move = { from: join(root, before[key]), to: join(root, step[key]) };
      renameSync(move.from, move.to);
      await engine.carryRename(given.workspace, [move]);
    }
    for (const [name, text] of Object.entries(files)) writeFileSync(join(root, name), text);
    if (!dataset || action === "save dataset") writeFileSync(path, step.text);
    if (!dataset || REOPENING.includes(action)) {
      dataset = new OpenDataset(path, given);
      await dataset.load();
    }
    dataset.index.expire();
    await dataset.lookForSuite();
    await dataset.index.settled();
    const [shown] = dataset.lastRunsOf(prompt);
    if (shown && ["show variant", ...REOPENING].includes(action)) dataset.history.focusOn(shown);

    const view = dataset.history.newest;
    if (action === "evaluate") await dataset.carryOut({});
    if (action === "retry") await dataset.carryOut(retryJob(dataset, view));
    if (action === "re-judge")
      await dataset.carryOut(rejudgeJob(dataset, dataset.index.at(step.row + 1)[0]));
    const file = { fsPath: prompt };
    if (action === "save") await dataset.carryOut({ save: { file, mostCalls: 200 }, prompt: file });
  }

  async function check({ expected, text }: Step) {
    const { index, history } = dataset;
    const lines = text.split("\n");
    const questionOn = (line) => /Question (\d)/.exec(lines[line - 1])[1];
    const scoreIn = (share) => (share === null ? null : Math.round(1 + 9 * share));

    const lenses = index.within([[1, Infinity]]).map((row) => {
      const verdict = history.verdictOf(row);
      // A row whose question was rewritten may show its former verdict as stale, which does not count.
      if (!verdict || index.placementOf(verdict.view).gone.has(verdict.summary.id)) {
        assert.ok(!verdict || verdict.stale);
        return "Not judged";
      }
      return /Stale|Error|\d+\.\d/.exec(lensTitle(verdict, verdict.view.header.settings))[0];
    });
    assert.deepEqual(byContent(lenses, expected), byContent(expected.lenses, expected), "lenses");

    const status = statusOf(dataset).text;
    assert.ok(
      status.includes(`${expected.mean ? `${expected.mean} / 10 · ` : ""}${expected.coverage}`),
      `status: ${status}`,
    );
    assert.equal(status.startsWith("Stale"), expected.isOutdated, `status: ${status}`);

    const panel = dataset.present(history.newest);
    const { coverage, score } = runModel(panel.overview());
    assert.deepEqual(
      [score?.text, coverage.scored, panel.overview().summary.errors],
      [expected.mean, expected.coverage, expected.errors],
      "panel",
    );
    const listed = panel.rows().map(({ line, score }) => `${questionOn(line)}: ${scoreIn(score)}`);
    assert.deepEqual(listed.sort(), expected.counted, "panel's rows");

    await engine.exportRun(panel, join(root, "export.json"));
    const { rows } = JSON.parse(readFileSync(join(root, "export.json"), "utf8"));
    const exported = rows.map(({ line, score }) => `${questionOn(line)}: ${scoreIn(score)}`);
    assert.deepEqual(exported.sort(), expected.counted, "export");
    assert.equal(new Set(rows.map(({ id }) => id)).size, rows.length, "export's ids");
  }

  try {
    for (const [at, step] of steps.entries()) {
      await take(step, steps[at - 1])
        .then(() => check(step))
        .catch((error) => {
          const story = steps
            .slice(0, at + 1)
            .map(
              ({ action, row, refused, expected }) =>
                `${action} ${row ?? ""} [${expected.contents.join(" ")}] refusing ${refused}: ${expected.lenses.join(", ")}`,
            );
          throw new Error(`${story.join("\n")}\n${error.message}`, { cause: error });
        });
    }
    await then?.({ dataset, given, server });
  } finally {
    await server.close();
  }
}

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
      const view = dataset.history.newest;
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

import assert from "node:assert/strict";
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import * as vscode from "vscode";
import { parse } from "yaml";
import { scores } from "../harness/model-server";
import { jsonl } from "../harness/scratch";
import { answering, lastRun, replace, useProject } from "./project";

const JUDGE = "openai-compatible:test-judge";

const run = async (command: string, ...args: unknown[]) =>
  vscode.commands.executeCommand(`judgelens.${command}`, ...args);

describe("The gate in the editor", () => {
  const project = useProject();
  let dataset: vscode.Uri;

  const beside = (name: string) => join(dirname(dataset.fsPath), name);
  const read = (name: string) => readFileSync(beside(name), "utf8");
  const baseline = () => JSON.parse(read("data.baseline.json"));
  const write = (rows: Record<string, number>) =>
    project.write(
      "data.jsonl",
      jsonl(Object.entries(rows).map(([name, score]) => project.row(name, score))),
    );

  beforeEach(() => {
    dataset = write({ a: 10, b: 1 });
  });

  it("sets a baseline with no suite, writes the user's judge into one, and then gates for free", async () => {
    await run("setBaseline", dataset);
    assert.deepEqual(project.takeAsked(), ["a", "b"]);
    const { judge, baseUrl } = parse(read("data.judge.yaml"));
    assert.deepEqual([judge, baseUrl], [JUDGE, project.server.baseUrl]);
    assert.deepEqual(
      new Set(baseline().rows.map(({ score }: { score: number }) => score)),
      new Set([0, 1]),
    );

    const before = await lastRun(dataset);
    await run("runGate", dataset);
    const after = await lastRun(dataset);
    assert.notEqual(after.header.runId, before.header.runId);
    assert.deepEqual([after.summary.scored, project.takeAsked()], [2, []]);
  });

  it("pays only for changed rows, from the side bar too, and leaves the baseline alone", async () => {
    await run("setBaseline", dataset);
    const kept = read("data.baseline.json");
    project.takeAsked();
    write({ a: 2, b: 1 });
    await run("runGate", { kind: "dataset", uri: dataset });
    assert.deepEqual(project.takeAsked(), ["a"]);
    assert.equal(read("data.baseline.json"), kept);
  });

  it("calls nothing when there is nothing to check, or once a check has failed", async () => {
    await run("runGate", dataset);
    const suite = project.write(
      "data.judge.yaml",
      "criteria: [tone]\nchecks: [{ contains: worth-10 }]\ngate: { floors: { score: 5 } }\n",
    );
    await run("runGate", suite);
    assert.equal((await lastRun(dataset)).state, "partial");
    assert.deepEqual(project.takeAsked(), []);
  });

  it("asks no judge about a suite of checks alone, as CI would not", async () => {
    const text = "checks: [{ contains: worth }]\n";
    await run("setBaseline", project.write("data.judge.yaml", text));
    assert.deepEqual([baseline().rows.length, project.takeAsked()], [2, []]);
    assert.equal(read("data.judge.yaml"), text);
  });

  it("keeps the old baseline when a row is in error", async () => {
    await run("setBaseline", dataset);
    const kept = read("data.baseline.json");
    write({ a: 9, b: 8 });
    project.server.respond = (request) =>
      request.text.includes("topic-a") ? "No verdict." : scores(request, 8);
    await run("setBaseline", dataset);
    assert.equal((await lastRun(dataset)).summary.errors, 1);
    assert.equal(read("data.baseline.json"), kept);
  });

  it("sets no baseline from unsaved edits", async () => {
    const { document } = await vscode.window.showTextDocument(dataset);
    await replace(document, "worth-10", "worth-9");
    await run("setBaseline");
    assert.deepEqual([existsSync(beside("data.baseline.json")), project.takeAsked()], [false, []]);
  });

  describe("with the editor's own judge", () => {
    const SUITE = "# Ours.\njudge: vscode:tiny\ncriteria: [tone]\n";
    beforeEach(() => void project.write("data.judge.yaml", SUITE));

    it("asks for one that CI can call, and puts it in the suite", async () => {
      await answering("Enter", run("setBaseline", dataset));
      assert.match(read("data.judge.yaml"), /^# Ours\./);
      assert.deepEqual(parse(read("data.judge.yaml")), {
        judge: { model: JUDGE, baseUrl: project.server.baseUrl },
        criteria: ["tone"],
      });
      assert.equal(baseline().judging.judge, JUDGE);
    });

    it("changes nothing if the user backs out", async () => {
      await answering("Escape", run("setBaseline", dataset));
      assert.equal(read("data.judge.yaml"), SUITE);
      assert.equal(existsSync(beside("data.baseline.json")), false);
    });

    it("sets up CI: it opens the pipeline, and what is left to do", async () => {
      mkdirSync(beside(".git"));
      const packed = project.write("judgelens-1.0.0.tgz", "");
      await answering("Enter", run("setUpCi", dataset));
      rmSync(packed.fsPath);

      const shown = vscode.window.visibleTextEditors.map(({ document }) => document);
      const pipeline = shown.find(({ uri }) => uri.scheme === "file");
      assert.equal(pipeline?.uri.fsPath, beside(".github/workflows/judgelens.yml"));
      assert.match(pipeline.getText(), /judgelens-1\.0\.0\.tgz[^]*data\.judge\.yaml/);
      const steps = shown.find((document) => document !== pipeline);
      assert.match(steps?.getText() ?? "", /1\. Set a baseline[^]*Commit \.github/);
      assert.equal(parse(read("data.judge.yaml")).judge.model, JUDGE);
      assert.deepEqual(project.takeAsked(), []);
    });
  });
});

import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import * as vscode from "vscode";
import { fileSource } from "../../src/app/datasets/sources";
import { RunCatalog } from "../../src/app/history/run-catalog";
import { openRun } from "../../src/app/history/stored-runs";
import { Workspace } from "../../src/app/workspace/workspace";
import type { RunNode } from "../../src/extension/history/run-nodes";
import { showDiff } from "../../src/extension/history/stored-texts";
import { scores } from "../harness/model-server";
import { jsonl } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { evaluate, useProject } from "./project";

const KIND = "Be kind about {{city}}.\n";
const CURT = "Be curt about {{city}}.\n";

const run = (command: string, ...args: unknown[]) =>
  vscode.commands.executeCommand(`judgelens.runs.${command}`, ...args);

const tabs = () => vscode.window.tabGroups.all.flatMap((group) => group.tabs);

describe("The side bar's commands", () => {
  const project = useProject();
  let store: Workspace;
  let dataset: vscode.Uri;
  let prompt: vscode.Uri;
  let kind: RunNode;
  let curt: RunNode;

  async function stored(): Promise<RunNode[]> {
    const filter = { dataset: store.datasetName(fileSource(dataset.fsPath)) };
    return (await new RunCatalog(store).list(filter)).map((run) => ({ kind: "run", store, run }));
  }

  beforeEach(async () => {
    store = new Workspace(vscode.workspace.workspaceFolders![0].uri.fsPath);
    project.server.respond = (request) =>
      request.body.model === "writer"
        ? `A ${/kind|curt/.exec(request.text)![0]} answer.`
        : scores(request, request.text.includes("A kind answer.") ? 9 : 2);
    const target = `{ model: "openai-compatible:writer", baseUrl: "${project.server.baseUrl}" }`;
    project.write("data.judge.yaml", `prompt: tip.md\ntarget: ${target}\n`);
    dataset = project.write("data.jsonl", jsonl([{ id: "a & b?#", city: "Oslo" }]));
    for (const text of [KIND, CURT]) {
      prompt = project.write("tip.md", text);
      await evaluate(dataset);
    }
    [curt, kind] = await stored();
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
  });

  it("open a run or a comparison in the panel, and call no model", async () => {
    const calls = project.server.requests.length;
    for (const args of [
      ["open", kind],
      ["compare", curt, [kind, curt]],
    ] as const) {
      await run(...(args as [string]));
      await waitFor("the panel", () => tabs().some(({ label }) => label === "JudgeLens"));
      await vscode.commands.executeCommand("workbench.action.closeAllEditors");
      await waitFor("no tab", () => tabs().length === 0);
    }
    assert.equal(project.server.requests.length, calls);
  });

  it("move the pin from run to run, and take it away", async () => {
    const pins = async () => (await stored()).map(({ run }) => run.pinned);
    await run("pin", kind);
    assert.deepEqual(await pins(), [false, true]);
    await run("pin", curt);
    assert.deepEqual(await pins(), [true, false]);
    await run("unpin", curt);
    assert.deepEqual(await pins(), [false, false]);
  });

  it("name a run with what the input box holds", async () => {
    let done = false;
    void run("name", { ...kind, run: { ...kind.run, name: " friendly " } }).then(
      () => (done = true),
    );
    await waitFor("the box to be accepted", async () => {
      await vscode.commands.executeCommand("workbench.action.acceptSelectedQuickOpenItem");
      return done;
    });
    assert.deepEqual(
      (await stored()).map(({ run }) => run.name),
      [undefined, "friendly"],
    );
  });

  it("restore an old prompt as an unsaved edit, which one undo takes back", async () => {
    await run("restorePrompt", kind);
    const document = await vscode.workspace.openTextDocument(prompt);
    assert.equal(document.getText(), KIND);
    assert.equal(readFileSync(prompt.fsPath, "utf8"), CURT);
    await vscode.commands.executeCommand("undo");
    await waitFor("the undo", () => document.getText() === CURT);
  });

  it("restore the files that a prompt includes", async () => {
    project.write("tip.prompty", '---\nname: tip\n---\n{% include "tip.md" %}');
    const suite = readFileSync(dataset.fsPath.replace(/jsonl$/, "judge.yaml"), "utf8");
    await evaluate(
      project.write("whole.judge.yaml", `dataset: data.jsonl\n${suite.replace(".md", ".prompty")}`),
    );
    project.write("tip.md", "A draft.");
    await run("restorePrompt", (await stored())[0]);
    assert.equal((await vscode.workspace.openTextDocument(prompt)).getText(), CURT);
    assert.equal(readFileSync(prompt.fsPath, "utf8"), "A draft.");
  });

  it("restore a prompt whose file is gone", async () => {
    rmSync(prompt.fsPath);
    await run("restorePrompt", kind);
    assert.equal((await vscode.workspace.openTextDocument(prompt)).getText(), KIND);
  });

  // Under test, the editor turns down every dialog.
  it("delete nothing without a confirmation", async () => {
    await run("delete", kind, [kind, curt]);
    assert.equal((await stored()).length, 2);
  });

  for (const [what, rowId, expected] of [
    ["prompts", undefined, [KIND, CURT]],
    ["outputs", "a & b?#", ["A kind answer.", "A curt answer."]],
  ] as const) {
    it(`have a diff editor show the stored ${what} of two runs`, async () => {
      const [base, next] = await Promise.all(
        [kind, curt].map(({ run }) => openRun(store, run.runId)),
      );
      await showDiff({ store, base: base!, next: next!, rowId });
      const { original, modified } = await waitFor("the diff editor", () =>
        tabs()
          .map(({ input }) => input)
          .find((input) => input instanceof vscode.TabInputTextDiff),
      );
      const sides = [original, modified].map((uri) => vscode.workspace.openTextDocument(uri));
      assert.deepEqual(
        (await Promise.all(sides)).map((document) => document.getText()),
        expected,
      );
    });
  }
});

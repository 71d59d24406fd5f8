import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import { parse } from "yaml";
import { jsonl } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { clickLens, diagnostics, evaluate, replace, someDiagnostics, useProject } from "./project";

describe("Suites in the editor", () => {
  const project = useProject();

  /** The keys and values that are offered at the bar. */
  async function completions(name: string, text: string): Promise<unknown[]> {
    const uri = project.write(`${name}.judge.yaml`, text.replace("|", ""));
    const document = await vscode.workspace.openTextDocument(uri);
    const { items }: vscode.CompletionList = await vscode.commands.executeCommand(
      "vscode.executeCompletionItemProvider",
      uri,
      document.positionAt(text.indexOf("|")),
    );
    return items.filter(({ kind }) => kind !== vscode.CompletionItemKind.Text).map((i) => i.label);
  }

  it("shows a mistake at its place, until it is mended", async () => {
    const uri = project.write("data.judge.yaml", "mode: pointwise\nsamples: many\n");
    const { document } = await vscode.window.showTextDocument(uri);
    const found = await someDiagnostics(uri);
    assert.deepEqual(
      found.map(({ range }) => document.getText(range)),
      ["many"],
    );

    await replace(document, "many", "3");
    await waitFor("the diagnostic to go", () => diagnostics(uri).length === 0);
  });

  it("underlines a prompt that is not there, with a fix", async () => {
    project.write("reply.md", "Answer {{input}}");
    const uri = project.write("slip.judge.yaml", "prompt: repyl.md\n");
    const { document } = await vscode.window.showTextDocument(uri);
    const [found] = await someDiagnostics(uri);
    const actions: vscode.CodeAction[] = await vscode.commands.executeCommand(
      "vscode.executeCodeActionProvider",
      uri,
      found?.range,
    );
    const edit = actions.find(({ title }) => title === "Change to reply.md")?.edit;
    assert.ok(edit && (await vscode.workspace.applyEdit(edit)));
    assert.equal(document.getText(), "prompt: reply.md\n");
    await waitFor("the diagnostic to go", () => diagnostics(uri).length === 0);
  });

  it("completes keys, nested keys and known values", async () => {
    const keys = await completions("top", "samples: 2\n|");
    assert.ok(keys.includes("criteria") && keys.includes("judge") && !keys.includes("samples"));
    assert.deepEqual((await completions("scale", "scale:\n  |")).sort(), ["max", "min"]);
    assert.ok((await completions("item", "criteria:\n  - name: x\n    |")).includes("weight"));
    assert.ok((await completions("mode", "mode: |")).includes("pairwise"));
    assert.ok((await completions("preset", "criteria: [tone, |]")).includes("correctness"));
    assert.ok(["fallback", "budget", "prices"].every((key) => keys.includes(key)));
    assert.match((await completions("judge", "judge: |")).join(), /anthropic:.*vscode:/);
    const fallbacks = await completions("fallback", "fallback: [|]");
    assert.ok(fallbacks.join().includes("ollama:") && !fallbacks.includes("offline"));
  });

  it("creates a suite that fits the dataset, and never overwrites one", async () => {
    const rows = [{ input: "Hello", output_a: "Hi", output_b: "Good day" }];
    const dataset = project.write("pairs.jsonl", jsonl(rows));
    const path = dataset.fsPath.replace(/jsonl$/, "judge.yaml");
    await vscode.commands.executeCommand("judgelens.createSuite", dataset);

    const { mode, promptVersion } = parse(readFileSync(path, "utf8"));
    assert.deepEqual([mode, promptVersion], ["pairwise", 2]);
    await waitFor("the suite", () => vscode.window.activeTextEditor?.document.uri.fsPath === path);

    project.write("pairs.judge.yaml", "# mine\n");
    await vscode.commands.executeCommand("judgelens.createSuite", dataset);
    assert.equal(readFileSync(path, "utf8"), "# mine\n");
  });

  it("runs a suite that names its dataset, unsaved edits included, and re-judges by it", async () => {
    const { uri } = (await project.open({ a: 9 })).document;
    const suite = project.write("strict.judge.yaml", "dataset: data.jsonl\ncriteria: [tone]\n");
    await replace((await vscode.window.showTextDocument(suite)).document, "tone", "safety");
    await evaluate();
    await vscode.window.showTextDocument(uri);
    await clickLens(uri, 1, "Re-judge");

    assert.deepEqual(
      project.server.requests.map(({ criteria }) => criteria),
      [["safety"], ["safety"]],
    );
  });

  it("makes no call under a suite with a mistake", async () => {
    project.write("data.judge.yaml", "samples: many\n");
    await project.open({ a: 9 });
    await evaluate();
    assert.deepEqual(project.takeAsked(), []);
  });
});

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { jsonl, scratchFolder } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import {
  commandsOn,
  diagnostics,
  evaluate,
  lastRun,
  replace,
  someDiagnostics,
  useProject,
  verdicts,
} from "./project";

describe("Evaluate with JudgeLens", () => {
  const project = useProject();

  it("judges unsaved edits, and leaves the file as it was", async () => {
    const { document } = await project.open({ a: 9, b: 3 });
    await replace(document, "worth-3", "worth-8");
    await evaluate();

    assert.deepEqual(await verdicts(document.uri), ["1: 9.0 / 10 · pass", "2: 8.0 / 10 · pass"]);
    assert.match(readFileSync(document.uri.fsPath, "utf8"), /worth-3/);
  });

  it("pays for nothing twice", async () => {
    const { document } = await project.open({ a: 9, b: 3 });
    await evaluate();
    assert.deepEqual(project.takeAsked(), ["a", "b"]);
    await replace(document, "worth-3", "worth-4");
    await evaluate(document.uri);
    assert.deepEqual(project.takeAsked(), ["b"]);
  });

  it("judges only the selected lines, and keeps the other rows' verdicts", async () => {
    const editor = await project.open({ a: 9, b: 3, c: 5 });
    const { uri } = editor.document;
    editor.selection = new vscode.Selection(0, 0, 1, 0);
    await evaluate();
    editor.selection = new vscode.Selection(2, 0, 2, editor.document.lineAt(2).text.length);
    await evaluate(uri);

    assert.deepEqual(project.takeAsked(), ["a", "c"]);
    assert.deepEqual(await verdicts(uri), [
      "1: 9.0 / 10 · pass",
      "2: Not judged",
      "3: 5.0 / 10 · fail",
    ]);
  });

  it("judges the whole file when only parts of lines are selected", async () => {
    const editor = await project.open({ a: 9, b: 3, c: 5 });
    editor.selections = [new vscode.Selection(0, 2, 0, 7), new vscode.Selection(1, 2, 2, 0)];
    await evaluate();
    assert.deepEqual(project.takeAsked(), ["a", "b", "c"]);
  });

  it("adds a selection's verdicts to the newest run", async () => {
    const editor = await project.open({ a: 9, b: 3, c: 5 });
    const { document } = editor;
    await evaluate();
    const before = await lastRun(document.uri);
    await replace(document, "topic-b", "topic-x");
    await replace(document, "worth-3", "worth-8");
    editor.selection = new vscode.Selection(1, 0, 2, 0);
    await evaluate();

    const { header, summary } = await lastRun(document.uri);
    assert.equal(header.runId, before.header.runId);
    assert.deepEqual([summary.rows, summary.passRate], [3, 2 / 3]);
  });

  it("ignores the selection when it is invoked from the Explorer", async () => {
    const editor = await project.open({ a: 9, b: 3 });
    editor.selection = new vscode.Selection(0, 0, 1, 0);
    await evaluate(editor.document.uri, [editor.document.uri]);
    assert.deepEqual(project.takeAsked(), ["a", "b"]);
  });

  it("judges an untitled file", async () => {
    const content = jsonl([project.row("a", 2)]);
    const document = await vscode.workspace.openTextDocument({ language: "jsonl", content });
    await vscode.window.showTextDocument(document);
    await evaluate();
    assert.deepEqual(await verdicts(document.uri), ["1: 2.0 / 10 · fail"]);
  });

  it("judges a closed file outside the workspace, and stores the run beside it", async () => {
    const folder = scratchFolder({ "far.ndjson": jsonl([project.row("a", 7)]) });
    const uri = vscode.Uri.file(join(folder, "far.ndjson"));
    await evaluate(uri, [uri]);

    assert.ok(existsSync(join(folder, ".judgelens")));
    await vscode.window.showTextDocument(uri);
    assert.deepEqual(await verdicts(uri), ["1: 7.0 / 10 · pass"]);
  });

  it("marks a broken line, and judges the other rows", async () => {
    const text = `${jsonl([project.row("a", 9)])}{"input": oops}\n${jsonl([project.row("c", 3)])}`;
    const { document } = await vscode.window.showTextDocument(project.write("data.jsonl", text));
    await evaluate();

    const [first, broken, last] = await verdicts(document.uri);
    assert.deepEqual([first, last], ["1: 9.0 / 10 · pass", "3: 3.0 / 10 · fail"]);
    assert.match(broken, /^2: Error/);
    assert.deepEqual(await commandsOn(document.uri, 2), ["judgelens.showRow"]);
    const found = await someDiagnostics(document.uri);
    assert.deepEqual(
      found.map(({ range, severity }) => [range.start.line, severity]),
      [[1, vscode.DiagnosticSeverity.Error]],
    );

    await replace(document, `{"input": oops}`, JSON.stringify(project.row("b", 5)));
    await waitFor("the diagnostic to go", () => diagnostics(document.uri).length === 0);
  });

  it("keeps the finished rows when it is stopped, and runs one at a time", async () => {
    const { document } = await project.open({ a: 9, slow: 3 });
    const answer = project.server.respond;
    project.server.respond = (request) =>
      request.text.includes("topic-slow") ? new Promise(() => {}) : answer(request);

    const running = evaluate();
    await waitFor("the first verdict and the second call", async () => {
      const [first] = await verdicts(document.uri);
      return first?.includes("9.0") && project.server.requests.length === 2;
    });
    assert.equal((await verdicts(document.uri))[1], "2: Judging…");
    assert.deepEqual(await commandsOn(document.uri, 2), []);
    assert.ok((await commandsOn(document.uri, 1)).includes("judgelens.rejudge"));
    await evaluate(document.uri);
    await vscode.commands.executeCommand("judgelens.stop");
    await running;
    assert.deepEqual(project.takeAsked(), ["a", "slow"]);
    assert.deepEqual(await verdicts(document.uri), ["1: 9.0 / 10 · pass", "2: Not judged"]);

    project.server.respond = answer;
    await evaluate(document.uri);
    assert.deepEqual(project.takeAsked(), ["slow"]);
  });
});

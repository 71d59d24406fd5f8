import assert from "node:assert/strict";
import * as vscode from "vscode";
import { recentRuns } from "../../src/app/history/stored-runs";
import { Workspace } from "../../src/app/workspace/workspace";
import { pairScores } from "../harness/model-server";
import { useProject } from "./project";

const run = (name: string, ...args: unknown[]) =>
  vscode.commands.executeCommand(`judgelens.${name}`, ...args);

const wholeLine = (line: number) => new vscode.Selection(line, 0, line + 1, 0);

async function lastRecord() {
  const store = new Workspace(vscode.workspace.workspaceFolders![0].uri.fsPath);
  const [view] = await recentRuns(store, "(one-off)");
  const [{ id }] = await view.list({ sort: "line", filter: "all", search: "" });
  const { content, outcome } = (await view.detail(id))!.records[0];
  assert.equal(outcome.status, "scored");
  return { content, verdict: outcome.verdict };
}

describe("One-off judging", () => {
  const project = useProject();
  const open = (name: string, text: string) =>
    vscode.window.showTextDocument(project.write(name, text), { preview: false });

  it("judges the selection alone, and pays for it once", async () => {
    const editor = await open("notes.md", "Private worth-1\nAn answer worth-4\nPrivate worth-2\n");
    editor.selection = wholeLine(1);
    await run("judgeText", { input: "About topic-one." });
    const { content, verdict } = await lastRecord();
    assert.deepEqual(content, { input: "About topic-one.", output: "An answer worth-4" });
    // (4 − 1) / (10 − 1)
    assert.equal(verdict.score.toFixed(3), "0.333");

    await run("judgeText", { input: "About topic-one." });
    assert.deepEqual(project.takeAsked(), ["one"]);
  });

  it("compares two selections, two files, or one text after another", async () => {
    project.server.respond = (request) =>
      request.text.indexOf("Fine") < request.text.indexOf("Poor")
        ? pairScores(request, 9, 2)
        : pairScores(request, 2, 9);
    const compared = async () => {
      const { content, verdict } = await lastRecord();
      return [content.output_a, content.output_b, verdict.winner];
    };
    const editor = await open("drafts.md", "Poor 1\nFine 1\nPoor 2\n");
    editor.selections = [wholeLine(2), new vscode.Selection(1, 0, 1, 6)];
    await run("compareTexts", { input: "" });
    assert.deepEqual(await compared(), ["Fine 1", "Poor 2", "a"]);

    const files = [project.write("old.md", "Poor 3\n"), project.write("new.md", "Fine 3\n")];
    await run("compareTexts", { input: "" }, files);
    assert.deepEqual(await compared(), ["Poor 3", "Fine 3", "b"]);

    editor.selections = [wholeLine(0)];
    await run("compareTexts", { input: "" });
    // Text A is held, and follows edits.
    await editor.edit((edit) => {
      edit.insert(new vscode.Position(0, 5), "and long ");
    });
    editor.selections = [wholeLine(1)];
    await run("compareTexts", { input: "" });
    assert.deepEqual(await compared(), ["Poor and long 1", "Fine 1", "b"]);
  });
});

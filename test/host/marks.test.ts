import assert from "node:assert/strict";
import * as vscode from "vscode";
import { judgelens } from "../harness/command";
import { scores } from "../harness/model-server";
import { jsonl } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import {
  clickLens,
  diagnostics,
  evaluate,
  lastRun,
  lenses,
  replace,
  useProject,
  verdicts,
} from "./project";

async function hoverOn(uri: vscode.Uri, line: number): Promise<vscode.MarkdownString> {
  const position = new vscode.Position(line - 1, 3);
  const hovers: vscode.Hover[] = await vscode.commands.executeCommand(
    "vscode.executeHoverProvider",
    uri,
    position,
  );
  assert.equal(hovers.length, 1);
  return hovers[0].contents[0] as vscode.MarkdownString;
}

describe("Verdicts on a dataset's lines", () => {
  const project = useProject();

  async function judged(rows: Record<string, number>): Promise<vscode.TextDocument> {
    const { document } = await project.open(rows);
    await evaluate();
    project.takeAsked();
    return document;
  }

  for (const [field, old, edited] of [
    ["output", "worth-3", "worth-8"],
    ["input, and so its identity,", "topic-b", "topic-x"],
  ]) {
    it(`reads a row as stale when its ${field} is edited, and as fresh after Undo`, async () => {
      const document = await judged({ a: 9, b: 3, c: 5 });
      const fresh = await verdicts(document.uri);
      await replace(document, old, edited);
      assert.deepEqual(await verdicts(document.uri), fresh.with(1, "2: Stale: was 3.0 / 10"));
      assert.match((await hoverOn(document.uri, 2)).value, /Stale/);

      await vscode.window.showTextDocument(document);
      await vscode.commands.executeCommand("undo");
      await waitFor("the undo", () => document.getText().includes(old));
      assert.deepEqual(await verdicts(document.uri), fresh);
    });
  }

  const changes = {
    suite: () => project.write("data.judge.yaml", "criteria: [clarity]\n"),
    policy: () => project.write("policy.md", "Be brief."),
    judge: () =>
      vscode.workspace.getConfiguration("judgelens").update("judge", "openai-compatible:new", true),
  };
  for (const [what, change] of Object.entries(changes)) {
    it(`reads verdicts as stale from a change of ${what} until the next run`, async () => {
      project.write("policy.md", "Be kind.");
      project.write("data.judge.yaml", "criteria: [accuracy]\ninstructions: file://policy.md\n");
      const { uri } = await judged({ a: 9 });
      await change();
      const marked = "1: Stale: was 9.0 / 10 · suite or judge changed";
      await waitFor("the mark", async () => (await verdicts(uri))[0] === marked);
      await evaluate(uri);
      assert.deepEqual(await verdicts(uri), ["1: 9.0 / 10 · pass"]);
    });
  }

  it("keeps the verdicts of a renamed dataset", async () => {
    const { uri } = await judged({ a: 9 });
    const renamed = vscode.Uri.joinPath(uri, "..", "renamed.jsonl");
    const edit = new vscode.WorkspaceEdit();
    edit.renameFile(uri, renamed);
    assert.ok(await vscode.workspace.applyEdit(edit));
    await vscode.window.showTextDocument(renamed);
    await waitFor("the verdict", async () => (await verdicts(renamed))[0] === "1: 9.0 / 10 · pass");
  });

  it("opens the panel beside a dataset that shares its group", async () => {
    const document = await judged({ a: 9 });
    const shownTabs = () => vscode.window.tabGroups.all.map(({ activeTab }) => activeTab?.label);
    await waitFor("the panel", () => shownTabs().join() === "data.jsonl,JudgeLens");
    await vscode.commands.executeCommand("workbench.action.joinAllGroups");
    await vscode.window.showTextDocument(document);
    await waitFor("one group", () => shownTabs().join() === "data.jsonl");
    await evaluate(document.uri);
    await waitFor("both to show", () => shownTabs().join() === "data.jsonl,JudgeLens");
  });

  it("follows moved lines, and offers to judge a new one", async () => {
    const document = await judged({ a: 9, b: 3 });
    const moved = jsonl([project.row("new", 6), project.row("b", 3), project.row("a", 9)]);
    await replace(document, document.getText(), `\n${moved}`);
    assert.deepEqual(await verdicts(document.uri), [
      "2: Not judged",
      "3: 3.0 / 10 · fail",
      "4: 9.0 / 10 · pass",
    ]);

    await clickLens(document.uri, 2, "Judge");
    assert.deepEqual(project.takeAsked(), ["new"]);
    assert.equal((await verdicts(document.uri))[0], "2: 6.0 / 10 · fail");
  });

  it("draws a fresh verdict on Re-judge, and flags a flip", async () => {
    const { uri } = await judged({ a: 9, b: 3 });
    project.server.respond = (request) => scores(request, 8);
    await clickLens(uri, 2, "Re-judge");

    assert.deepEqual(project.takeAsked(), ["b"]);
    assert.deepEqual(await verdicts(uri), [
      "1: 9.0 / 10 · pass",
      "2: 8.0 / 10 · pass · flipped in 2 verdicts",
    ]);
  });

  it("re-judges a stale row as it now reads", async () => {
    const document = await judged({ a: 9, b: 3 });
    await replace(document, "topic-b", "topic-x");
    await replace(document, "worth-3", "worth-7");
    await clickLens(document.uri, 2, "Re-judge");

    assert.deepEqual(project.takeAsked(), ["x"]);
    assert.equal((await verdicts(document.uri))[1], "2: 7.0 / 10 · pass");
  });

  it("keeps one row in the run when a re-judged row's input was edited", async () => {
    const { document } = await project.open({ a: 9, b: 3 });
    await evaluate();
    await replace(document, "topic-b", "topic-c");
    await clickLens(document.uri, 2, "Re-judge");
    const { summary, rejudged } = await lastRun(document.uri);
    assert.deepEqual([summary.rows, rejudged], [2, 1]);
  });

  it("gives the judge's reasons in a hover, as text", async () => {
    const reason = "Too vague [here](command:evil) ![x](https://example.com/x)";
    project.server.respond = (request) => scores(request, 4, reason);
    const hover = await hoverOn((await judged({ a: 4 })).uri, 1);

    assert.ok(hover.value.replaceAll("\\", "").includes(`**helpfulness** 4.0: ${reason}`));
    assert.doesNotMatch(hover.value, /\]\(|https:/);
    assert.ok(!hover.isTrusted && !hover.supportHtml);
  });

  it("names a fallback in the hover", async () => {
    const answer = project.server.respond;
    project.server.respond = (request) =>
      request.body.model === "spare" ? answer(request) : { status: 500 };
    const spare = `{ model: openai-compatible:spare, baseUrl: "${project.server.baseUrl}" }`;
    project.write("data.judge.yaml", `retries: 0\nfallback: [${spare}]\n`);
    const hover = await hoverOn((await judged({ a: 9 })).uri, 1);
    assert.match(
      hover.value.replaceAll("\\", ""),
      /spare in place of openai-compatible:test-judge/,
    );
  });

  it("labels offline scores", async () => {
    await vscode.workspace.getConfiguration("judgelens").update("judge", "offline", true);
    const { uri } = await judged({ a: 9 });
    assert.match((await verdicts(uri))[0], /\/ 10 .* offline heuristic$/);
    assert.match((await hoverOn(uri, 1)).value, /Offline heuristic, not a model/);
  });

  it("leaves a log alone until it has a suite", async () => {
    const uri = project.write("log.jsonl", `{"level": "info"}\nnot json\n`);
    await vscode.window.showTextDocument(uri);
    assert.deepEqual(await lenses(uri), []);
    assert.deepEqual(diagnostics(uri), []);

    await vscode.commands.executeCommand("judgelens.createSuite", uri);
    await waitFor("diagnostics", () => diagnostics(uri).length > 0);
  });

  it("shows a run that the command line makes while the file is open", async () => {
    const { uri } = (await project.open({ a: 6 })).document;
    assert.deepEqual(await lenses(uri), []);
    const judge = ["--judge", "openai-compatible:test-judge", "--base-url", project.server.baseUrl];
    const env = { ELECTRON_RUN_AS_NODE: "1" };
    const { code, stderr } = await judgelens(["run", uri.fsPath, ...judge], { env });
    assert.equal(code, 0, stderr);

    await waitFor("the verdict", async () => (await verdicts(uri))[0] === "1: 6.0 / 10 · fail");
  });

  it("keeps the lenses of a big file near the visible lines", async () => {
    project.write("data.judge.yaml", "samples: 1\n");
    const rows = Object.fromEntries(Array.from({ length: 10_000 }, (_, i) => [`r${i}`, 5]));
    const editor = await project.open(rows);
    const lines = async () => (await lenses(editor.document.uri)).map((l) => l.range.start.line);

    const atTop = await lines();
    assert.ok(atTop.includes(0) && atTop.every((line) => line < 1000));
    editor.revealRange(new vscode.Range(7000, 0, 7000, 0));
    await waitFor("the editor to scroll", () => editor.visibleRanges[0].start.line > 6000);
    const scrolled = await lines();
    assert.ok(scrolled.includes(7000) && scrolled.every((line) => line > 6000 && line < 8000));
  });
});

import assert from "node:assert/strict";
import * as vscode from "vscode";
import { waitFor } from "../harness/wait";
import {
  answering,
  clickLens,
  diagnostics,
  evaluate,
  lenses,
  replace,
  someDiagnostics,
  useProject,
  verdicts,
} from "./project";

describe("Datasets in other formats", () => {
  const project = useProject();

  const open = (name: string, text: string | Buffer) =>
    vscode.window.showTextDocument(project.write(name, text));
  const rows = () => [project.row("a", 9), project.row("b", 3)];
  const asCsv = (header = "question,answer") =>
    [header, ...rows().map(({ input, output }) => `${input},"Dear reader,\n\n${output}"`)].join(
      "\r\n",
    );
  const asYaml = () =>
    rows()
      .map(({ input, output }) => `- input: ${input}\n  output: |\n    ${output}\n`)
      .join("");

  for (const [name, text, first, second] of [
    ["DATA.CSV", asCsv, 2, 5],
    ["data.json", () => JSON.stringify(rows(), null, 2), 2, 6],
    ["data.yaml", asYaml, 1, 4],
  ] as const) {
    it(`marks, selects and follows the rows of ${name}, which span lines`, async () => {
      const editor = await open(name, text());
      const { document } = editor;
      assert.deepEqual(await lenses(document.uri), []);
      editor.selection = new vscode.Selection(second, 0, second + 1, 3);
      await evaluate();
      assert.deepEqual(project.takeAsked(), ["b"]);
      await clickLens(document.uri, first, "Judge");
      assert.deepEqual(await verdicts(document.uri), [
        `${first}: 9.0 / 10 · pass`,
        `${second}: 3.0 / 10 · fail`,
      ]);

      await replace(document, "topic-b", "topic-x");
      assert.ok(await insertAtTop(document, "\n"));
      assert.deepEqual(await verdicts(document.uri), [
        `${first + 1}: 9.0 / 10 · pass`,
        `${second + 1}: Stale: was 3.0 / 10`,
      ]);
    });
  }

  it("numbers the rows that share a line, and bounds their lenses", async () => {
    const many = ["a", "b", "c", "d", "e"].map((name, score) => project.row(name, score + 1));
    const { uri } = (await open("data.json", JSON.stringify(many))).document;
    await evaluate();
    const titles = (await lenses(uri)).map(({ command }) => command!.title);
    assert.deepEqual(
      titles.map((title) => title.replace(/\$\(.*?\)\s(\S+).*/, "$1")),
      ["#1 1.0", "Re-judge", "#2 2.0", "Re-judge", "#3 3.0", "Re-judge", "2 more rows"],
    );
  });

  it("leaves plain JSON and suites alone, even after a failed Evaluate", async () => {
    const { uri } = (await open("options.json", '{ "name": "app", "private": true }')).document;
    await answering("Escape", evaluate());
    assert.deepEqual([await lenses(uri), diagnostics(uri)], [[], []]);

    const suite = (await open("other.judge.yaml", "samples: 1\n")).document;
    assert.deepEqual(await lenses(suite.uri), []);
  });

  it("reads the rows again when the suite's fields change", async () => {
    const suite = project.write("data.judge.yaml", "fields: { output: reply_text }\n");
    const { uri } = (await open("data.csv", asCsv("question,said"))).document;
    assert.match((await someDiagnostics(uri))[0].message, /no "reply_text"/);

    await replace(await vscode.workspace.openTextDocument(suite), "reply_text", "said");
    await waitFor("the diagnostics to go", () => diagnostics(uri).length === 0);
    await evaluate(uri);
    assert.deepEqual(await verdicts(uri), ["2: 9.0 / 10 · pass", "5: 3.0 / 10 · fail"]);
  });

  it("warns of a repeated row while it is typed", async () => {
    project.write("data.judge.yaml", "samples: 1\n");
    const { document } = await open("data.yaml", asYaml());
    await replace(document, "topic-b", "topic-a");
    await replace(document, "worth-3", "worth-9");
    const [{ range, severity }] = await someDiagnostics(document.uri);
    assert.deepEqual([range.start.line, severity], [3, vscode.DiagnosticSeverity.Warning]);
  });

  it("reads Windows-1252 from disk, and refuses edits to its garbled text", async () => {
    const bytes = Buffer.from(asCsv().replace("Dear reader", "Chère lectrice"), "latin1");
    const { document } = await open("data.csv", bytes);
    assert.match(document.getText(), /Ch\uFFFDre/);
    await evaluate();
    assert.ok(project.server.requests.some(({ text }) => text.includes("Chère lectrice")));
    project.takeAsked();

    await replace(document, "worth-3", "worth-4");
    const [{ message, range }] = await someDiagnostics(document.uri);
    assert.match(message, /Reopen with Encoding/);
    assert.equal(document.getText(range), "\uFFFD");
    await evaluate(document.uri);
    assert.deepEqual(project.takeAsked(), []);
  });
});

function insertAtTop(document: vscode.TextDocument, text: string) {
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, new vscode.Position(0, 0), text);
  return vscode.workspace.applyEdit(edit);
}

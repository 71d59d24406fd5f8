import assert from "node:assert/strict";
import * as vscode from "vscode";
import { jsonl } from "../harness/scratch";
import { waitFor } from "../harness/wait";
import { diagnostics, replace, someDiagnostics, useProject } from "./project";

const ROWS = [
  { question: "Where is my order?", customer: "Ada" },
  { question: "Can I return a gift?" },
  { question: "Do you ship to Norway?", customer: "Lin" },
];

describe("Prompt editing", () => {
  const project = useProject();

  /** Opens a prompt that a suite ties to the rows. */
  async function open(name: string, text: string): Promise<vscode.TextDocument> {
    project.write("data.jsonl", jsonl(ROWS));
    const suite = project.write("data.judge.yaml", "");
    const { document } = await vscode.window.showTextDocument(suite);
    await replace(document, "", `prompt: ${name}\n`);
    await document.save();
    return (await vscode.window.showTextDocument(project.write(name, text))).document;
  }

  function untilProblem({ uri }: vscode.TextDocument, pattern: RegExp): Promise<vscode.Diagnostic> {
    return waitFor(`a diagnostic like ${pattern}`, () =>
      diagnostics(uri).find(({ message }) => pattern.test(message)),
    );
  }

  async function columnsAt(document: vscode.TextDocument, before: string) {
    const { items }: vscode.CompletionList = await vscode.commands.executeCommand(
      "vscode.executeCompletionItemProvider",
      document.uri,
      document.positionAt(document.getText().indexOf(before) + before.length),
    );
    return items.filter(({ kind }) => kind === vscode.CompletionItemKind.Variable);
  }

  it("claims the prompt formats, and leaves text, Markdown and YAML their languages", async () => {
    const expected = {
      "a.prompty": "prompty",
      "a.prompt": "dotprompt",
      "a.prompt.yml": "prompt-yaml",
      "a.prompt.txt": "prompt-text",
      "a.txt": "plaintext",
      "a.md": "markdown",
      "a.yml": "yaml",
    };
    for (const [name, language] of Object.entries(expected)) {
      const document = await vscode.workspace.openTextDocument(project.write(name, ""));
      assert.equal(document.languageId, language);
    }
  });

  it("marks a variable that the dataset lacks as it is typed, and calls nothing", async () => {
    const prompt = await open("reply.md", "Answer this.\n\n{{qestion}}\n");
    const [problem] = await someDiagnostics(prompt.uri);
    assert.equal(prompt.getText(problem.range), "qestion");
    assert.match(problem.message, /all 3 rows of data\.jsonl\. Did you mean "question"\?/);

    await replace(prompt, "qestion", "customer");
    await untilProblem(prompt, /"customer" is missing from 1 of 3 rows .* first on line 2/);
    assert.deepEqual(project.server.requests, []);
  });

  it("follows the dataset, on disk and unsaved", async () => {
    const prompt = await open("reply.prompty", "user:\n{{customer}}: {{question}}\n");
    await untilProblem(prompt, /1 of 3 rows/);
    const dataset = project.write("data.jsonl", jsonl([ROWS[0], ROWS[1]]));
    await untilProblem(prompt, /1 of 2 rows/);

    const { document } = await vscode.window.showTextDocument(dataset, { preview: false });
    await replace(document, 'gift?"', 'gift?", "customer": "Bo"');
    await waitFor("the diagnostic to go", () => diagnostics(prompt.uri).length === 0);
  });

  it("marks a syntax error in a prompt that has no suite", async () => {
    const uri = project.write("alone.prompty", "user:\nHello\n{% nonsense %}\n");
    await vscode.window.showTextDocument(uri);
    const [problem] = await someDiagnostics(uri);
    assert.equal(problem.range.start.line, 2);
    assert.equal(problem.severity, vscode.DiagnosticSeverity.Error);
  });

  it("checks a .prompt.yml against its own test data", async () => {
    const text = "messages:\n  - role: user\n    content: Say {{txet}}\ntestData:\n  - text: hi\n";
    const { document } = await vscode.window.showTextDocument(project.write("a.prompt.yml", text));
    const problem = await untilProblem(document, /Did you mean "text"/);
    assert.equal(document.getText(problem.range), "txet");
  });

  it("completes columns with a sample, inside a tag alone", async () => {
    const prompt = await open("reply.prompt", "Dear {{}}, hello ");
    const items = await columnsAt(prompt, "{{");
    assert.deepEqual(
      items.map(({ label }) => label),
      [
        { label: "customer", description: "Ada" },
        { label: "question", description: "Where is my order?" },
        { label: "input", description: "Where is my order?" },
      ],
    );
    assert.deepEqual(await columnsAt(prompt, "hello "), []);
  });

  it("leaves alone the Markdown that no suite names", async () => {
    const tokens = (uri: vscode.Uri) =>
      vscode.commands.executeCommand<vscode.SemanticTokens | undefined>(
        "vscode.provideDocumentSemanticTokens",
        uri,
      );
    const notes = await vscode.workspace.openTextDocument(project.write("notes.md", "{{nope}}"));
    const prompt = await open("reply.md", "{{nope}}");
    await someDiagnostics(prompt.uri);

    assert.deepEqual([...(await tokens(prompt.uri))!.data].slice(0, 3), [0, 0, "{{nope}}".length]);
    assert.equal(await tokens(notes.uri), undefined);
    assert.deepEqual(diagnostics(notes.uri), []);
    assert.deepEqual(await columnsAt(notes, "{{"), []);
  });

  it("opens the preview beside the prompt, and keeps the focus in the prompt", async () => {
    const prompt = await open("reply.prompty", "user:\n{{question}}\n");
    await vscode.commands.executeCommand("judgelens.previewPrompt");
    await waitFor(
      "the preview",
      () => vscode.window.tabGroups.all[1]?.activeTab?.label === "Preview reply.prompty",
    );
    assert.equal(vscode.window.activeTextEditor?.document, prompt);
  });
});

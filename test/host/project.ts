import assert from "node:assert/strict";
import { mkdtempSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { fileSource } from "../../src/app/datasets/sources";
import { recentRuns } from "../../src/app/history/stored-runs";
import { Workspace } from "../../src/app/workspace/workspace";
import { type ModelServer, scores, startModelServer } from "../harness/model-server";
import { jsonl } from "../harness/scratch";
import { waitFor } from "../harness/wait";

interface Project {
  server: ModelServer;
  /** Writes a file into this test's own folder of the workspace. */
  write(name: string, text: string | Buffer): vscode.Uri;
  /** A row that no other test has, and to which the server gives this score. */
  row(name: string, score: number): { input: string; output: string };
  /** Writes and opens a dataset of such rows. */
  open(rows: Record<string, number>): Promise<vscode.TextEditor>;
  /** The names of the rows that the server was asked about since the last call, sorted. */
  takeAsked(): string[];
}

/** Gives each test of the suite a folder, and a server of its own as the user's judge. */
export function useProject(): Project {
  let folder: string;
  const project: Project = {
    server: undefined as unknown as ModelServer,
    write(name, text) {
      writeFileSync(join(folder, name), text);
      return vscode.Uri.file(join(folder, name));
    },
    row: (name, score) => ({
      input: `Tell me about topic-${name}.`,
      output: `An answer that is worth-${score}, from ${folder}.`,
    }),
    open(rows) {
      const text = jsonl(Object.entries(rows).map(([name, score]) => project.row(name, score)));
      return Promise.resolve(vscode.window.showTextDocument(project.write("data.jsonl", text)));
    },
    takeAsked: () =>
      project.server.requests
        .splice(0)
        .map(({ text }) => /topic-(\w+)/.exec(text)?.[1] ?? "")
        .sort(),
  };

  beforeEach(async () => {
    folder = mkdtempSync(join(vscode.workspace.workspaceFolders![0].uri.fsPath, "case-"));
    project.server = await startModelServer((request) =>
      scores(request, Number(/worth-(\d+)/.exec(request.text)?.[1])),
    );
    const settings = vscode.workspace.getConfiguration("judgelens");
    await settings.update("baseUrl", project.server.baseUrl, true);
    await settings.update("judge", "openai-compatible:test-judge", true);
    await vscode.extensions.getExtension("judgelens.judgelens")!.activate();
  });

  afterEach(async () => {
    await vscode.commands.executeCommand("judgelens.stop");
    for (const document of vscode.workspace.textDocuments.filter(({ isDirty }) => isDirty)) {
      await vscode.window.showTextDocument(document);
      await vscode.commands.executeCommand("workbench.action.revertAndCloseActiveEditor");
    }
    await vscode.commands.executeCommand("workbench.action.closeAllEditors");
    await project.server.close();
  });

  return project;
}

export async function evaluate(...args: unknown[]): Promise<void> {
  await vscode.commands.executeCommand("judgelens.evaluate", ...args);
}

/** The dataset's newest run, as it is stored. */
export async function lastRun(uri: vscode.Uri) {
  const store = new Workspace(vscode.workspace.workspaceFolders![0].uri.fsPath);
  const [newest] = await recentRuns(store, store.datasetName(fileSource(uri.fsPath)));
  return newest.overview();
}

export async function lenses(uri: vscode.Uri): Promise<vscode.CodeLens[]> {
  return vscode.commands.executeCommand("vscode.executeCodeLensProvider", uri);
}

/** Each row's verdict lens without its icons, as in "2: 8.0 / 10 · pass" for line 2. */
export async function verdicts(uri: vscode.Uri): Promise<string[]> {
  return (await lenses(uri))
    .filter((lens, index, all) => lens.range.start.line !== all[index - 1]?.range.start.line)
    .map(({ range, command }) => `${range.start.line + 1}: ${command?.title}`)
    .map((title) => title.replace(/\$\([\w~-]+\)\s/g, "").replace(/\s/g, " "));
}

/** The commands that the lenses on a line offer, counted from 1. */
export async function commandsOn(uri: vscode.Uri, line: number): Promise<string[]> {
  return (await lenses(uri))
    .filter(({ range }) => range.start.line === line - 1)
    .flatMap(({ command }) => command?.command || []);
}

/** Clicks the lens with this title on a line, counted from 1. */
export async function clickLens(uri: vscode.Uri, line: number, title: string): Promise<void> {
  const { command } =
    (await lenses(uri)).find(
      (lens) => lens.range.start.line === line - 1 && lens.command?.title === title,
    ) ?? {};
  assert.ok(command, `Line ${line} has no "${title}" lens.`);
  await vscode.commands.executeCommand(command.command, ...(command.arguments ?? []));
}

export async function replace(document: vscode.TextDocument, old: string, text: string) {
  const offset = document.getText().indexOf(old);
  assert.notEqual(offset, -1, `The document does not hold "${old}".`);
  const range = new vscode.Range(
    document.positionAt(offset),
    document.positionAt(offset + old.length),
  );
  const edit = new vscode.WorkspaceEdit();
  edit.replace(document.uri, range, text);
  assert.ok(await vscode.workspace.applyEdit(edit));
}

export function diagnostics(uri: vscode.Uri): vscode.Diagnostic[] {
  return vscode.languages.getDiagnostics(uri).filter(({ source }) => source === "JudgeLens");
}

export function someDiagnostics(uri: vscode.Uri): Promise<vscode.Diagnostic[]> {
  return waitFor("diagnostics", () => diagnostics(uri).length > 0 && diagnostics(uri));
}

/** Answers each question that the command asks with Enter, or with Escape. */
export async function answering(key: "Enter" | "Escape", command: Promise<unknown>): Promise<void> {
  let ended = false;
  const ending = command.finally(() => (ended = true));
  const action = key === "Enter" ? "acceptSelectedQuickOpenItem" : "closeQuickOpen";
  await waitFor("the command to end", async () => {
    await vscode.commands.executeCommand(`workbench.action.${action}`);
    return ended;
  });
  await ending;
}

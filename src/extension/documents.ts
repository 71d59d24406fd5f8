import { basename, posix } from "node:path";
import * as vscode from "vscode";
import { isBinaryDataset, TEXT_EXTENSIONS } from "../core/datasets/formats/format-names";
import type { Problem } from "../core/problem";
import { DATASET_LANGUAGE, SUITE_EXTENSIONS } from "./file-kinds";
import { inertInLabel } from "./inert-text";

const MESSAGE_MS = 5000;

/** What may be a dataset's text. It matches suites too, as a pattern cannot leave them out. */
export const DATASET_SELECTOR: vscode.DocumentFilter[] = [
  ...TEXT_EXTENSIONS.map((ending) => ({ scheme: "file", pattern: `**/*${inAnyCase(ending)}` })),
  { scheme: "file", language: DATASET_LANGUAGE },
  { scheme: "untitled" },
];

export const SUITE_SELECTOR = { scheme: "file", pattern: `**/*{${SUITE_EXTENSIONS.join(",")}}` };

/** To most of the extension, a one-off is a dataset of one row, at a URI of this scheme. */
export const ONE_OFF_SCHEME = "judgelens-one-off";

export function isOneOff(uri: vscode.Uri): boolean {
  return uri.scheme === ONE_OFF_SCHEME;
}

function inAnyCase(glob: string): string {
  return glob.replace(/[a-z]/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
}

export function matches(selector: vscode.DocumentSelector, document: vscode.TextDocument): boolean {
  return vscode.languages.match(selector, document) > 0;
}

export function isSameUri(one: vscode.Uri | undefined, other: vscode.Uri): boolean {
  return one?.toString() === other.toString();
}

export function nameOf(uri: vscode.Uri): string {
  return basename(uri.fsPath);
}

/** The path of the workspace folder that holds it. */
export function rootOf(uri: vscode.Uri): string | undefined {
  return vscode.workspace.getWorkspaceFolder(uri)?.uri.fsPath;
}

/** Its folder in the workspace, which tells files of one name apart. Undefined at the only root. */
export function folderOf(uri: vscode.Uri): string | undefined {
  if (!vscode.workspace.getWorkspaceFolder(uri)) return undefined;
  const folder = posix.dirname(vscode.workspace.asRelativePath(uri));
  return folder === "." ? undefined : folder;
}

/** Undefined for a file that is closed, too big for the editor to share with extensions, or not text. */
export function openDocument(uri: vscode.Uri): vscode.TextDocument | undefined {
  if (isBinaryDataset(uri.path)) return undefined;
  return vscode.workspace.textDocuments.find((document) => isSameUri(document.uri, uri));
}

export function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => isSameUri(editor.document.uri, uri));
}

/** Puts the cursor on a line, counted from 1, in the tab that already shows the file if any does. */
export async function revealLine(
  uri: vscode.Uri,
  line: number | undefined,
  preserveFocus: boolean,
): Promise<void> {
  if (isBinaryDataset(uri.path)) {
    const place = line === undefined ? "" : `Row ${line} of `;
    const message = `${place}${nameOf(uri)} cannot be shown here, as the file is not text.`;
    return void vscode.window.setStatusBarMessage(inertInLabel(message), MESSAGE_MS);
  }
  const group = vscode.window.tabGroups.all.find(({ tabs }) =>
    tabs.some(({ input }) => input instanceof vscode.TabInputText && isSameUri(input.uri, uri)),
  );
  const { activeTab, viewColumn } = group ?? vscode.window.tabGroups.all[0] ?? {};
  const wouldHidePanel = activeTab?.input instanceof vscode.TabInputWebview;
  const options: vscode.TextDocumentShowOptions = {
    viewColumn:
      editorsOf(uri)[0]?.viewColumn ?? (wouldHidePanel ? vscode.ViewColumn.Beside : viewColumn),
    selection: line === undefined ? undefined : new vscode.Range(line - 1, 0, line - 1, 0),
    preserveFocus,
  };
  // Unlike showTextDocument, this opens files of any size.
  await vscode.commands.executeCommand("vscode.open", uri, options);
}

/** Tells of each such file that is made, changed or deleted. */
export function watchFiles(
  pattern: vscode.GlobPattern,
  listener: (uri: vscode.Uri) => unknown,
): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(pattern);
  const events = [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete];
  return vscode.Disposable.from(watcher, ...events.map((event) => event(listener)));
}

/** In the order of their paths, and without those of installed packages. */
export async function findFiles(pattern: string, most?: number): Promise<vscode.Uri[]> {
  const files = await vscode.workspace.findFiles(pattern, "**/node_modules/**", most);
  return files.sort((one, other) => one.path.localeCompare(other.path));
}

const SEVERITIES = {
  error: vscode.DiagnosticSeverity.Error,
  warning: vscode.DiagnosticSeverity.Warning,
  info: vscode.DiagnosticSeverity.Information,
};

export function toDiagnostic(problem: Problem, document: vscode.TextDocument): vscode.Diagnostic {
  const range = new vscode.Range(
    problem.line - 1,
    (problem.column ?? 1) - 1,
    (problem.endLine ?? problem.line) - 1,
    problem.endColumn === undefined ? Number.MAX_SAFE_INTEGER : problem.endColumn - 1,
  );
  const diagnostic = new vscode.Diagnostic(
    document.validateRange(range),
    problem.message,
    SEVERITIES[problem.severity],
  );
  diagnostic.source = "JudgeLens";
  return diagnostic;
}

/** Where a file is after these renames, of it or of a folder above it. Undefined if it has not moved. */
export function renamedUri(
  uri: vscode.Uri,
  renames: vscode.FileRenameEvent["files"],
): vscode.Uri | undefined {
  const rename = renames.find(({ oldUri }) =>
    `${uri.toString()}/`.startsWith(`${oldUri.toString()}/`),
  );
  return rename?.newUri.with({
    path: rename.newUri.path + uri.path.slice(rename.oldUri.path.length),
  });
}

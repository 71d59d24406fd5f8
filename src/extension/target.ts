import * as vscode from "vscode";
import { DATASET_EXTENSIONS } from "../core/datasets/formats/format-names";
import { UserError } from "../core/errors";
import type { LineSpan } from "./datasets/line-spans";
import { DATASET_SELECTOR, isOneOff, isSameUri, matches, nameOf, openDocument } from "./documents";
import { isCompanionName, isDatasetName, isSuiteName } from "./file-kinds";

function isOurs(uri: vscode.Uri): boolean {
  if (isOneOff(uri)) return true;
  if (isCompanionName(uri.path)) return false;
  const document = openDocument(uri);
  if (document && matches(DATASET_SELECTOR, document)) return true;
  return uri.scheme === "file" && (isDatasetName(uri.path) || isSuiteName(uri.path));
}

/** The dataset or suite that a command is about: the one clicked, the one in view, or one picked. */
export async function targetOf(
  clicked: unknown,
  shown: vscode.Uri | undefined,
): Promise<vscode.Uri> {
  if (clicked instanceof vscode.Uri) {
    if (isOurs(clicked)) return clicked;
    throw new UserError(
      `${nameOf(clicked)} is not a suite or a dataset (${DATASET_EXTENSIONS.join(", ")}) on disk.`,
    );
  }
  const inView = targetInView(shown);
  if (inView) return inView;

  const picked = await vscode.window.showOpenDialog({
    title: "Choose a dataset",
    filters: { Datasets: DATASET_EXTENSIONS.map((ending) => ending.slice(1)) },
  });
  if (!picked?.[0]) throw new vscode.CancellationError();
  return picked[0];
}

/** The dataset or suite in the active tab. `shown` is the dataset of the panel's run. */
export function targetInView(shown: vscode.Uri | undefined): vscode.Uri | undefined {
  // A file that is too big for the editor has a tab, but no text editor.
  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  const active =
    input instanceof vscode.TabInputText ? input.uri : vscode.window.activeTextEditor?.document.uri;
  if (active && isOurs(active)) return active;
  return input instanceof vscode.TabInputWebview ? shown : undefined;
}

/** Undefined unless the active editor shows this file with a line or more selected. */
export function selectedLines(uri: vscode.Uri): LineSpan[] | undefined {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !isSameUri(editor.document.uri, uri)) return undefined;
  const spans = editor.selections
    .filter((selection) => !isStray(selection, editor.document))
    .map(spanOf);
  return spans.length > 0 ? spans : undefined;
}

function spanOf({ start, end }: vscode.Range): LineSpan {
  // Selecting whole lines leaves the cursor at the start of the next.
  return [start.line + 1, end.line + (end.character > 0 ? 1 : 0)];
}

/** Part of one line, such as a word, is left over from editing and asks for nothing. */
function isStray(selection: vscode.Selection, document: vscode.TextDocument): boolean {
  const [first, last] = spanOf(selection);
  if (last > first) return false;
  const text = document.getText(selection).trim();
  return text === "" || text !== document.lineAt(selection.start).text.trim();
}

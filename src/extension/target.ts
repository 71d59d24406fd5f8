import * as vscode from "vscode";
import { DATASET_EXTENSIONS, isBinaryDataset } from "../core/datasets/formats/format-names";
import { UserError } from "../core/errors";
import type { LineSpan } from "./datasets/line-spans";
import {
  DATASET_SELECTOR,
  editorsOf,
  isOneOff,
  isSameUri,
  matches,
  nameOf,
  openDocument,
  revealLine,
} from "./documents";
import { isCompanionName, isDatasetName, isSuiteName } from "./file-kinds";
import { inertInLabel } from "./inert-text";
import type { PromptSuites } from "./prompts/prompt-suites";
import { isEditorsOwnPage } from "./walkthrough";

/** A larger file is quicker to judge from disk. */
const MOST_BYTES_TO_OPEN = 5_000_000;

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
  suites: PromptSuites,
): Promise<vscode.Uri> {
  if (clicked instanceof vscode.Uri) {
    if (isOurs(clicked)) return clicked;
    throw new UserError(
      `${nameOf(clicked)} is not a suite or a dataset (${DATASET_EXTENSIONS.join(", ")}) on disk.`,
    );
  }
  return (
    targetInView(shown) ??
    (await suiteOfPromptInView(suites)) ??
    (await pickOpenDataset(shown)) ??
    pickFile()
  );
}

/** Undefined unless exactly one suite names the prompt. */
async function suiteOfPromptInView(suites: PromptSuites): Promise<vscode.Uri | undefined> {
  const prompt = vscode.window.activeTextEditor?.document.uri;
  const using = prompt ? await suites.judging(prompt) : [];
  return using.length === 1 ? using[0]?.suiteUri : undefined;
}

/** Undefined if none is open, or the user wants another. */
async function pickOpenDataset(shown: vscode.Uri | undefined): Promise<vscode.Uri | undefined> {
  const inTabs = vscode.window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input }) => (input instanceof vscode.TabInputText ? input.uri : []));
  const open = [shown ?? [], inTabs].flat().filter((uri) => uri.scheme === "file" && isOurs(uri));
  if (open.length === 0) return undefined;
  const items = [...new Map(open.map((uri) => [uri.toString(), uri])).values()].map((uri) => ({
    label: inertInLabel(vscode.workspace.asRelativePath(uri)),
    uri,
  }));
  const picked = await vscode.window.showQuickPick(
    [...items, { label: "$(folder-opened) Another file…", uri: undefined, alwaysShow: true }],
    { title: "JudgeLens: which dataset?" },
  );
  if (!picked) throw new vscode.CancellationError();
  return picked.uri;
}

async function pickFile(): Promise<vscode.Uri> {
  const picked = await vscode.window.showOpenDialog({
    title: "Choose a dataset",
    filters: { Datasets: DATASET_EXTENSIONS.map((ending) => ending.slice(1)) },
  });
  if (!picked?.[0]) throw new vscode.CancellationError();
  return picked[0];
}

/** The dataset or suite in the active tab. `shown` is the dataset of the panel's run. */
export function targetInView(shown: vscode.Uri | undefined): vscode.Uri | undefined {
  // A file that is too big for the editor, or is not text, has a tab, but no text editor.
  const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
  const input = tab?.input;
  const isFile = input instanceof vscode.TabInputText || input instanceof vscode.TabInputCustom;
  const active = isFile ? input.uri : vscode.window.activeTextEditor?.document.uri;
  if (active && isOurs(active)) return active;
  const isPage = input instanceof vscode.TabInputWebview || (tab && isEditorsOwnPage(tab));
  return isPage ? shown : undefined;
}

/** Opens a dataset that is out of sight, as its verdicts are about to appear on its lines. */
export async function bringIntoView(uri: vscode.Uri): Promise<void> {
  if (uri.scheme !== "file" || isBinaryDataset(uri.path) || editorsOf(uri).length > 0) return;
  // The run says what to do about a file that cannot be read.
  const size = await vscode.workspace.fs.stat(uri).then(
    ({ size }) => size,
    () => Infinity,
  );
  if (size <= MOST_BYTES_TO_OPEN) await revealLine(uri, undefined, true);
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

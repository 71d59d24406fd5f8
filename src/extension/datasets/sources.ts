import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import * as vscode from "vscode";
import type { DatasetSource } from "../../core/datasets/row";
import { codeOf, UserError } from "../../core/errors";
import type { Suite } from "../../core/suite/schema";
import { nameOf, openDocument } from "../documents";
import { DATASET_LANGUAGE, isDatasetName } from "../file-kinds";
import { loadEngine } from "../load-engine";

/** The dataset as the user sees it now: the editor's text if it is open, else the file. */
export async function snapshotOf(
  uri: vscode.Uri,
): Promise<{ source: DatasetSource; text?: string }> {
  const { fileSource, textSource } = await loadEngine();
  const path = uri.scheme === "file" ? uri.fsPath : undefined;
  const text = openDocument(uri)?.getText();
  if (text !== undefined) {
    const name = isDatasetName(uri.path) ? nameOf(uri) : `${nameOf(uri)}.${DATASET_LANGUAGE}`;
    return { source: textSource(name, text, path), text };
  }
  if (path !== undefined && existsSync(path)) return { source: fileSource(path) };
  const cure = "right-click it and choose Evaluate with JudgeLens.";
  throw new UserError(
    path === undefined
      ? `${nameOf(uri)} has been saved as a file, or closed. If you saved it, ${cure}`
      : `${nameOf(uri)} has been deleted or moved. Restore or find the file, then ${cure}`,
  );
}

export interface Located {
  dataset: vscode.Uri;
  suite?: Suite;
  suiteUri?: vscode.Uri;
}

/** From a dataset or a suite, finds the other. Unsaved edits to the suite count. */
export async function locateFiles(uri: vscode.Uri): Promise<Located> {
  if (uri.scheme !== "file") return { dataset: uri };
  const { locate } = await loadEngine();
  const { datasetPath, suite, suitePath } = await locate(uri.fsPath, readSuiteText);
  return {
    dataset: vscode.Uri.file(datasetPath),
    suite,
    suiteUri: suitePath === undefined ? undefined : vscode.Uri.file(suitePath),
  };
}

async function readSuiteText(path: string): Promise<string | undefined> {
  const document = openDocument(vscode.Uri.file(path));
  // A document outlives its deleted file, and lags behind one that has just been rewritten.
  if (document?.isDirty) return document.getText();
  try {
    return await vscode.workspace.decode(await readFile(path));
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

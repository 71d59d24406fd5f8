import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import * as vscode from "vscode";
import { codeOf } from "../../core/errors";
import type { Suite } from "../../core/suite/schema";
import { openDocument } from "../documents";
import { SUITE_EXTENSIONS } from "../file-kinds";
import { loadEngine } from "../load-engine";

/** A look that needs no engine, as it is taken for every JSON or YAML file that is opened. */
export function hasSuiteBeside({ scheme, fsPath }: vscode.Uri): boolean {
  const stem = fsPath.slice(0, fsPath.length - extname(fsPath).length);
  return scheme === "file" && SUITE_EXTENSIONS.some((ending) => existsSync(stem + ending));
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
  const { datasetPath, suite, suitePath } = await locate(uri.fsPath, readAsEdited);
  return {
    dataset: vscode.Uri.file(datasetPath),
    suite,
    suiteUri: suitePath === undefined ? undefined : vscode.Uri.file(suitePath),
  };
}

/** A file as the user sees it, unsaved edits and all. */
export async function readAsEdited(path: string): Promise<string | undefined> {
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

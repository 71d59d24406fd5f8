import { isUtf8 } from "node:buffer";
import { existsSync, readFileSync, statSync } from "node:fs";
import { extname } from "node:path";
import * as vscode from "vscode";
import { codeOf } from "../../core/errors";
import { mayBeConfig } from "../../core/promptfoo/detect";
import { isDataName } from "../../core/prompts/prompt-format";
import type { Suite } from "../../core/suite/schema";
import { openDocument, rootOf } from "../documents";
import { SUITE_EXTENSIONS } from "../file-kinds";
import { loadEngine } from "../load-engine";

const MOST_BYTES_LOOKED_AT = 1_000_000;

/** A look that needs no engine, as it is taken for every JSON or YAML file that is opened. */
export function hasSuiteBeside({ scheme, fsPath }: vscode.Uri): boolean {
  const stem = fsPath.slice(0, fsPath.length - extname(fsPath).length);
  return scheme === "file" && SUITE_EXTENSIONS.some((ending) => existsSync(stem + ending));
}

/** The same for a promptfoo config, which is its own suite. */
export function looksLikeConfig({ scheme, fsPath }: vscode.Uri): boolean {
  if (scheme !== "file" || !isDataName(fsPath)) return false;
  const file = statSync(fsPath, { throwIfNoEntry: false });
  const isSmall = file?.isFile() && file.size < MOST_BYTES_LOOKED_AT;
  return mayBeConfig(fsPath, isSmall ? readFileSync(fsPath, "utf8") : "");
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
  const { datasetPath, suite, suitePath } = await locate(uri.fsPath, readAsEdited, rootOf(uri));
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
    // These files are small. During a run, each wait for the disk or the window takes far longer.
    const bytes = readFileSync(path);
    return isUtf8(bytes) ? new TextDecoder().decode(bytes) : await vscode.workspace.decode(bytes);
  } catch (error) {
    if (codeOf(error) === "ENOENT") return undefined;
    throw error;
  }
}

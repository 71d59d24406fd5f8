import { dirname, join } from "node:path";
import * as vscode from "vscode";
import { Workspace } from "../../app";
import { locateFiles } from "../datasets/locate-files";
import { SUITE_SELECTOR } from "../documents";
import { EditorWorkspace } from "../team/team-setting";
import type { SuiteFile } from "./run-nodes";

const MOST_FILES = 200;
const DEPENDENCIES = "**/node_modules/**";

/** Wherever the editor or the command keeps this workspace's runs, or would keep them. */
export async function findStores(): Promise<Workspace[]> {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const nested = await findFiles("**/.judgelens/.gitignore");
  const roots = [
    ...folders,
    ...folders.map((folder) => Workspace.around(join(folder, "dataset")).root),
    ...nested.map(({ fsPath }) => dirname(dirname(fsPath))),
  ];
  return Array.from(new Set(roots), (root) => new EditorWorkspace(root));
}

export async function findSuites(): Promise<SuiteFile[]> {
  const suites: SuiteFile[] = [];
  for (const suite of await findFiles(SUITE_SELECTOR.pattern)) {
    // A broken suite is listed by itself, and says what is wrong when it is run.
    const located = await locateFiles(suite).catch(() => undefined);
    suites.push({ suite, dataset: located?.dataset ?? suite });
  }
  return suites;
}

async function findFiles(pattern: string): Promise<vscode.Uri[]> {
  const files = await vscode.workspace.findFiles(pattern, DEPENDENCIES, MOST_FILES);
  return files.sort((one, other) => one.path.localeCompare(other.path));
}

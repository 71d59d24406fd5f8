import { existsSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import { titleOfRun } from "../../core/runs/run-wording";
import { nameOf } from "../documents";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import type { RunNode } from "./run-nodes";
import { besidePanel } from "./stored-texts";

/** Puts a run's prompt back into its file, as one unsaved edit that Undo takes back. */
export async function restorePrompt({ store, run }: RunNode): Promise<void> {
  const { RunCatalog } = await loadEngine();
  const { path, text } = await new RunCatalog(store).prompt(run.runId);
  const uri = vscode.Uri.file(path);
  const fromRoot = relative(store.root, path);
  const isOutside = isAbsolute(fromRoot) || fromRoot.split(sep)[0] === "..";
  if (isOutside && !vscode.workspace.getWorkspaceFolder(uri)) {
    throw new UserError(`${path} is outside the workspace. Open its folder to restore it.`);
  }

  if (!existsSync(path)) await vscode.workspace.fs.writeFile(uri, new Uint8Array());
  const editor = await vscode.window.showTextDocument(uri, { viewColumn: besidePanel() });
  const { document } = editor;
  const restored = text.replace(/^\uFEFF/, "");
  const source = `the prompt of ${titleOfRun(run)}`;
  if (document.getText() === restored) return showInfo(`${nameOf(uri)} already holds ${source}.`);

  const whole = new vscode.Range(0, 0, document.lineCount, 0);
  if (!(await editor.edit((edit) => edit.replace(whole, restored)))) {
    throw new UserError(`${nameOf(uri)} could not be edited. Make it writable, and try again.`);
  }
  showInfo(`${nameOf(uri)} now holds ${source}. Save to keep it, or undo.`);
}

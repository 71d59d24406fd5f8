import { existsSync } from "node:fs";
import { basename, isAbsolute, relative, sep } from "node:path";
import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import { titleOfRun } from "../../core/runs/run-wording";
import { nameOf, rootOf } from "../documents";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import type { RunNode } from "./run-nodes";
import { besidePanel } from "./stored-texts";

/** Puts a run's prompt and its includes back into their files, as unsaved edits that Undo takes back. */
export async function restorePrompt({ store, run }: RunNode): Promise<void> {
  const { filesToRestore, RunCatalog } = await loadEngine();
  const prompt = await new RunCatalog(store).prompt(run.runId);
  if (prompt.part !== undefined) {
    const document = await vscode.workspace.openTextDocument({ content: prompt.text });
    await vscode.window.showTextDocument(document, { viewColumn: besidePanel() });
    return showInfo(
      `This was one of the prompts in ${basename(prompt.path)}. Copy it there to restore it.`,
    );
  }
  const uri = vscode.Uri.file(prompt.path);
  const fromRoot = relative(store.root, prompt.path);
  const isOutside = isAbsolute(fromRoot) || fromRoot.split(sep)[0] === "..";
  if (isOutside && !vscode.workspace.getWorkspaceFolder(uri)) {
    throw new UserError(`${prompt.path} is outside the workspace. Open its folder to restore it.`);
  }

  const { includes, unrecorded } = await filesToRestore(
    prompt,
    isOutside ? rootOf(uri) : store.root,
  );
  const changed: string[] = [];
  for (const { path, text } of [prompt, ...includes]) {
    if (await putBack(vscode.Uri.file(path), text)) changed.push(basename(path));
  }
  if (changed.length === 0)
    await vscode.window.showTextDocument(uri, { viewColumn: besidePanel() });

  const source = `the prompt of ${titleOfRun(run)}`;
  const others = unrecorded.map((path) => basename(path)).join(", ");
  const outcome =
    unrecorded.length > 0
      ? `${nameOf(uri)} has the text of ${source}, but it also reads ${others}, which may differ from what that run read.`
      : `${nameOf(uri)} ${changed.length > 0 ? "now" : "already"} holds ${source}.`;
  const which = includes.length > 0 ? `${changed.join(" and ")} ` : "";
  showInfo(changed.length > 0 ? `${outcome} Save ${which}to keep it, or undo.` : outcome);
}

/** Shows the file if it had to be edited, and says whether it had. */
async function putBack(uri: vscode.Uri, text: string): Promise<boolean> {
  if (!existsSync(uri.fsPath)) await vscode.workspace.fs.writeFile(uri, new Uint8Array());
  const document = await vscode.workspace.openTextDocument(uri);
  const restored = text.replace(/^\uFEFF/, "");
  const withLf = (whole: string): string => whole.replaceAll("\r\n", "\n");
  if (withLf(document.getText()) === withLf(restored)) return false;

  const editor = await vscode.window.showTextDocument(document, { viewColumn: besidePanel() });
  const whole = new vscode.Range(0, 0, document.lineCount, 0);
  if (await editor.edit((edit) => edit.replace(whole, restored))) return true;
  throw new UserError(`${nameOf(uri)} could not be edited. Make it writable, and try again.`);
}

import * as vscode from "vscode";
import { inspectPrompt } from "../../app/load-prompt";
import { readIfThere } from "../../app/suite-files";
import type { ParsedTemplate } from "../../core/templates/template";
import { openDocument } from "../documents";

/** Unsaved edits count, in the prompt and in the files that it refers to. */
export function parseOpenPrompt(prompt: vscode.TextDocument): Promise<ParsedTemplate> {
  const root = vscode.workspace.getWorkspaceFolder(prompt.uri)?.uri.fsPath;
  return inspectPrompt(prompt.uri.fsPath, prompt.getText(), { root, readText });
}

function readText(path: string): Promise<string | undefined> {
  const document = openDocument(vscode.Uri.file(path));
  return document?.isDirty ? Promise.resolve(document.getText()) : readIfThere(path);
}

import type * as vscode from "vscode";
import { inspectPrompt } from "../../app";
import type { ParsedTemplate } from "../../core/prompts/template";
import { readAsEdited } from "../datasets/locate-files";
import { rootOf } from "../documents";

/** Unsaved edits count, in the prompt and in the files that it refers to. */
export function parseOpenPrompt(prompt: vscode.TextDocument): Promise<ParsedTemplate> {
  const root = rootOf(prompt.uri);
  return inspectPrompt(prompt.uri.fsPath, prompt.getText(), { root, readText: readAsEdited });
}

import type * as vscode from "vscode";
import { parseTemplate } from "../../core/templates/parse-template";
import type { ParsedTemplate } from "../../core/templates/template";

export function parseOpenPrompt(prompt: vscode.TextDocument): Promise<ParsedTemplate> {
  return parseTemplate(prompt.uri.fsPath, prompt.getText());
}

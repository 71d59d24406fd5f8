import * as vscode from "vscode";
import type { PromptSuites } from "../prompts/prompt-suites";
import { isPrompt, TEXT_CANDIDATES } from "./prompt-documents";

const PATTERNS = {
  promptRole: /^[ \t]*#?[ \t]*(?:system|developer|user|assistant)(?:\[[^\]]*\])?[ \t]*:[ \t]*$/gi,
  promptVariable: /\{\{[ \t]*[\p{L}_][\p{L}\p{M}\p{N}_.[\] -]*\}\}/gu,
};

const LEGEND = new vscode.SemanticTokensLegend(Object.keys(PATTERNS));

/** A grammar would colour every Markdown and text file. This colours those that a suite names. */
export function registerTextHighlighting(suites: PromptSuites): vscode.Disposable {
  const provider: vscode.DocumentSemanticTokensProvider = {
    onDidChangeSemanticTokens: suites.onDidChange,
    provideDocumentSemanticTokens: async (document) =>
      (await isPrompt(document, suites)) ? tokensOf(document) : undefined,
  };
  return vscode.languages.registerDocumentSemanticTokensProvider(TEXT_CANDIDATES, provider, LEGEND);
}

function tokensOf(document: vscode.TextDocument): vscode.SemanticTokens {
  const tokens = new vscode.SemanticTokensBuilder(LEGEND);
  for (let line = 0; line < document.lineCount; line++) {
    const { text } = document.lineAt(line);
    for (const [type, pattern] of Object.entries(PATTERNS)) {
      for (const { 0: found, index } of text.matchAll(pattern)) {
        tokens.push(new vscode.Range(line, index, line, index + found.length), type);
      }
    }
  }
  return tokens.build();
}

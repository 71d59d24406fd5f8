import * as vscode from "vscode";
import { command, logFailure } from "../messages";
import type { PromptSuites } from "../prompts/prompt-suites";
import { debounced } from "../timing";
import { isPrompt, mayBePrompt, PROMPT_CANDIDATES, TEXT_CANDIDATES } from "./prompt-documents";
import type { PromptEditing } from "./prompt-editing";

const TYPING_PAUSE_MS = 200;

/** Diagnostics, completion and the preview for prompts. Their code loads with the first prompt. */
export function registerAuthoring(
  suites: PromptSuites,
  extensionUri: vscode.Uri,
): vscode.Disposable {
  let editing: PromptEditing | undefined;
  async function load(): Promise<PromptEditing> {
    const { PromptEditing } = await import("./prompt-editing");
    return (editing ??= new PromptEditing(suites, extensionUri, () => refresh.request()));
  }

  let latestRefresh = 0;
  async function refreshAll(): Promise<void> {
    const thisRefresh = ++latestRefresh;
    const prompts: vscode.TextDocument[] = [];
    for (const document of vscode.workspace.textDocuments) {
      if (await isPrompt(document, suites)) prompts.push(document);
    }
    // An earlier search for suites may end after a later one, and would clear its diagnostics.
    if (thisRefresh !== latestRefresh || (prompts.length === 0 && !editing)) return;
    const paths = prompts.map(({ uri }) => uri.fsPath);
    void vscode.commands.executeCommand("setContext", "judgelens.openPrompts", paths);
    await (await load()).refresh(prompts);
  }
  const refresh = debounced(() => void refreshAll().catch(logFailure), TYPING_PAUSE_MS);
  function refreshFor(document: vscode.TextDocument): void {
    if (mayBePrompt(document) || editing?.dependsOn(document.uri)) refresh.request();
  }
  vscode.workspace.textDocuments.forEach(refreshFor);

  const completion: vscode.CompletionItemProvider = {
    provideCompletionItems: async (document, position) =>
      (await isPrompt(document, suites)) ? (await load()).complete(document, position) : undefined,
  };
  return vscode.Disposable.from(
    refresh,
    { dispose: () => editing?.dispose() },
    registerTextHighlighting(suites),
    suites.onDidChange(() => refresh.request()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => refresh.request()),
    // A prompt may refer to any file.
    vscode.workspace.onDidSaveTextDocument(() => editing && refresh.request()),
    vscode.workspace.onDidOpenTextDocument(refreshFor),
    vscode.workspace.onDidCloseTextDocument(refreshFor),
    vscode.workspace.onDidChangeTextDocument(({ document }) => refreshFor(document)),
    vscode.languages.registerCompletionItemProvider(PROMPT_CANDIDATES, completion, "{", "$", ":"),
    command("judgelens.previewPrompt", async (clicked?: unknown) =>
      (await load()).showPreview(clicked),
    ),
  );
}

const PATTERNS = {
  promptRole: /^[ \t]*#?[ \t]*(?:system|developer|user|assistant)(?:\[[^\]]*\])?[ \t]*:[ \t]*$/gi,
  promptVariable: /\{\{[ \t]*\$?[\p{L}_][\p{L}\p{M}\p{N}_.[\] -]*\}\}|\$\{input:[^{}]+\}/gu,
};

/** Beside `{{name}}`, these are text. */
const TAG = /(?<!\{)\{\{[ \t]*[\p{L}_][^{}:]*\}\}/u;
const SINGLE_BRACES = /\$?(?<!\{)\{[\p{L}_][\p{L}\p{M}\p{N}_.[\]-]*\}/u;
const WITH_SINGLE_BRACES = {
  ...PATTERNS,
  promptVariable: new RegExp(`${PATTERNS.promptVariable.source}|${SINGLE_BRACES.source}`, "gu"),
};

const LEGEND = new vscode.SemanticTokensLegend(Object.keys(PATTERNS));

/** A grammar would colour every Markdown and text file. This colours those that a suite names. */
function registerTextHighlighting(suites: PromptSuites): vscode.Disposable {
  const provider: vscode.DocumentSemanticTokensProvider = {
    onDidChangeSemanticTokens: suites.onDidChange,
    provideDocumentSemanticTokens: async (document) =>
      (await isPrompt(document, suites)) ? tokensOf(document) : undefined,
  };
  return vscode.languages.registerDocumentSemanticTokensProvider(TEXT_CANDIDATES, provider, LEGEND);
}

function tokensOf(document: vscode.TextDocument): vscode.SemanticTokens {
  const tokens = new vscode.SemanticTokensBuilder(LEGEND);
  const patterns = TAG.test(document.getText()) ? PATTERNS : WITH_SINGLE_BRACES;
  for (let line = 0; line < document.lineCount; line++) {
    const { text } = document.lineAt(line);
    for (const [type, pattern] of Object.entries(patterns)) {
      for (const { 0: found, index } of text.matchAll(pattern)) {
        tokens.push(new vscode.Range(line, index, line, index + found.length), type);
      }
    }
  }
  return tokens.build();
}

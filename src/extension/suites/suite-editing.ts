import * as vscode from "vscode";
import { matches, SUITE_SELECTOR, toDiagnostic, watchFiles } from "../documents";
import { inertInLabel } from "../inert-text";
import { loadEngine } from "../load-engine";
import { logFailure } from "../messages";
import { debounced } from "../timing";
import { suiteAt } from "./open-suite";
import type { Suggestion } from "./suggestions";

const TYPING_PAUSE_MS = 200;

interface Inspected {
  version: number;
  /** Those that it names. */
  files: string[];
  marks: { diagnostic: vscode.Diagnostic; fix: string | undefined }[];
}

/** Diagnostics, quick fixes and completion for suites. */
export function registerSuiteEditing(): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection("judgelens.suites");

  const inspections = new WeakMap<vscode.TextDocument, Inspected>();
  const openSuites = (): vscode.TextDocument[] => vscode.workspace.textDocuments.filter(isSuite);

  const checkAll = async (): Promise<void> => {
    for (const document of openSuites()) {
      const { inspectSuite, scalarText } = await loadEngine();
      const { version, uri } = document;
      const { problems, files } = await inspectSuite(document.getText(), suiteAt(uri));
      if (document.isClosed || document.version !== version) continue;
      const marks = problems.map(({ replacement, ...problem }) => ({
        diagnostic: toDiagnostic(problem, document),
        fix: replacement === undefined ? undefined : scalarText(replacement),
      }));
      inspections.set(document, { version, files, marks });
      diagnostics.set(
        uri,
        marks.map(({ diagnostic }) => diagnostic),
      );
    }
  };
  const check = debounced(() => void checkAll().catch(logFailure), TYPING_PAUSE_MS);
  const checkIfSuite = (document: vscode.TextDocument): void => {
    if (isSuite(document)) check.request();
  };
  check.request();

  return vscode.Disposable.from(
    diagnostics,
    check,
    vscode.workspace.onDidOpenTextDocument(checkIfSuite),
    vscode.workspace.onDidChangeTextDocument(({ document }) => checkIfSuite(document)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)),
    watchFiles("**", ({ fsPath }) => {
      const files = openSuites().flatMap((document) => inspections.get(document)?.files ?? []);
      // A folder that is renamed or deleted is reported without its files.
      if (files.some((file) => file.startsWith(fsPath))) check.request();
    }),
    vscode.languages.registerCodeActionsProvider(
      SUITE_SELECTOR,
      { provideCodeActions: (document, at) => quickFixes(document, at, inspections.get(document)) },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    vscode.languages.registerCompletionItemProvider(SUITE_SELECTOR, { provideCompletionItems }),
    vscode.languages.registerHoverProvider(SUITE_SELECTOR, { provideHover }),
  );
}

function isSuite(document: vscode.TextDocument): boolean {
  return matches(SUITE_SELECTOR, document);
}

function quickFixes(
  { uri, version }: vscode.TextDocument,
  at: vscode.Range,
  inspected: Inspected | undefined,
): vscode.CodeAction[] {
  if (inspected?.version !== version) return [];
  return inspected.marks.flatMap(({ diagnostic, fix }) => {
    if (fix === undefined || !diagnostic.range.intersection(at)) return [];
    const action = new vscode.CodeAction(
      inertInLabel(`Change to ${fix}`),
      vscode.CodeActionKind.QuickFix,
    );
    action.diagnostics = [diagnostic];
    action.isPreferred = true;
    action.edit = new vscode.WorkspaceEdit();
    action.edit.replace(uri, diagnostic.range, fix);
    return action;
  });
}

async function provideCompletionItems(
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.CompletionItem[]> {
  const { suggestIn } = await loadEngine();
  const offset = document.offsetAt(position);
  const { start, end, suggestions } = await suggestIn(
    document.getText(),
    offset,
    suiteAt(document.uri),
  );
  const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
  return suggestions.map((suggestion) => toItem(suggestion, range));
}

async function provideHover(
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.Hover | undefined> {
  const { describeKeyAt } = await loadEngine();
  const description = describeKeyAt(document.getText(), document.offsetAt(position));
  if (description === undefined) return undefined;
  return new vscode.Hover(new vscode.MarkdownString().appendText(description));
}

function toItem(suggestion: Suggestion, range: vscode.Range): vscode.CompletionItem {
  const { Property, Value } = vscode.CompletionItemKind;
  const item = new vscode.CompletionItem(suggestion.label, suggestion.isKey ? Property : Value);
  item.range = range;
  item.insertText = suggestion.text;
  item.documentation = suggestion.description;
  if (suggestion.hasValues) item.command = { title: "", command: "editor.action.triggerSuggest" };
  return item;
}

import * as vscode from "vscode";
import { matches, SUITE_SELECTOR, toDiagnostic } from "../documents";
import { loadEngine } from "../load-engine";
import { logFailure } from "../messages";
import { debounced } from "../timing";
import type { Suggestion } from "./suggestions";

const TYPING_PAUSE_MS = 200;

/** Diagnostics and completion for suites. */
export function registerSuiteEditing(): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection("judgelens.suites");

  const checkAll = async (): Promise<void> => {
    for (const document of vscode.workspace.textDocuments.filter(isSuite)) {
      const { parseWholeSuite } = await loadEngine();
      const { problems } = await parseWholeSuite(document.getText());
      if (document.isClosed) continue;
      diagnostics.set(
        document.uri,
        problems.map((problem) => toDiagnostic(problem, document)),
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
    vscode.languages.registerCompletionItemProvider(SUITE_SELECTOR, { provideCompletionItems }),
  );
}

function isSuite(document: vscode.TextDocument): boolean {
  return matches(SUITE_SELECTOR, document);
}

async function provideCompletionItems(
  document: vscode.TextDocument,
  position: vscode.Position,
): Promise<vscode.CompletionItem[]> {
  const { suggestAt, suiteJsonSchema } = await loadEngine();
  const offset = document.offsetAt(position);
  const { start, end, suggestions } = suggestAt(document.getText(), offset, suiteJsonSchema());
  const range = new vscode.Range(document.positionAt(start), document.positionAt(end));
  return suggestions.map((suggestion) => toItem(suggestion, range));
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

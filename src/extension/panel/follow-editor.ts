import * as vscode from "vscode";
import type { Datasets } from "../datasets/datasets";
import { isSameUri } from "../documents";
import type { ResultsPanel } from "./results-panel";

/** Keeps the panel in step with the edits and the cursor in its dataset. */
export function followEditor(panel: ResultsPanel, datasets: Datasets): vscode.Disposable {
  const selectRowAtCursor = async (editor: vscode.TextEditor): Promise<void> => {
    const dataset = datasets.get(editor.document.uri);
    await dataset.ready();
    const [row] = dataset.index.at(editor.selection.active.line + 1);
    const summary = row && panel.shown && dataset.index.summaryIn(panel.shown.view, row);
    if (summary) panel.selectRow(summary.id, false);
  };

  return vscode.Disposable.from(
    datasets.onDidChange(({ uri }) => {
      if (isSameUri(panel.shown?.dataset, uri)) panel.refresh();
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      // A jump from the panel moves the cursor too, but leaves the focus there.
      const isActive = textEditor === vscode.window.activeTextEditor;
      if (isActive && isSameUri(panel.shown?.dataset, textEditor.document.uri)) {
        void selectRowAtCursor(textEditor);
      }
    }),
  );
}

// Which texts a one-off command is about. Each step throws a CancellationError if the user backs out.

import * as vscode from "vscode";
import { UserError } from "../../core/errors";
import { editorsOf, nameOf } from "../documents";
import { Passage } from "./passage";

export type Pair = [a: Passage, b: Passage];

/** The selection in the active editor, or else its whole text. */
export function textInView(): Passage {
  const editor = vscode.window.activeTextEditor;
  if (!editor) throw new UserError("Open a file, and select the text to judge.");
  const selections = selectionsOf(editor);
  if (selections.length > 1) {
    throw new UserError(
      `There are ${selections.length} selections. Keep one to judge, or two to compare.`,
    );
  }
  return Passage.of(editor.document, selections[0]);
}

/** The two texts that the user has pointed at, or undefined if that is only one so far. */
export async function pairInView(clicked: vscode.Uri[]): Promise<Pair | undefined> {
  const texts =
    clicked.length > 0 ? await Promise.all(clicked.map((uri) => wholeFile(uri))) : shownTexts();
  const [a, b] = texts;
  if (texts.length > 2) throw new UserError(`Choose two texts to compare, not ${texts.length}.`);
  return a && b && [a, b];
}

export async function wholeFile(uri: vscode.Uri): Promise<Passage> {
  const document = await vscode.workspace.openTextDocument(uri).then(undefined, () => {
    throw new UserError(`${nameOf(uri)} cannot be opened as text. Choose a text file.`);
  });
  return Passage.of(document);
}

function shownTexts(): Passage[] {
  const active = vscode.window.activeTextEditor;
  if (!active) return [];
  if (selectionsOf(active).length > 1) return selectedIn(active);

  const input = vscode.window.tabGroups.activeTabGroup.activeTab?.input;
  if (input instanceof vscode.TabInputTextDiff) {
    const sides = [input.original, input.modified].flatMap((uri) => editorOfSide(uri, active));
    // A selection on one side alone would be compared with the whole of the other.
    const useSelections = sides.every(({ selection }) => !selection.isEmpty);
    return sides.map((side) =>
      Passage.of(side.document, useSelections ? side.selection : undefined),
    );
  }

  const selecting = vscode.window.visibleTextEditors
    .filter((editor) => editor.viewColumn !== undefined && selectionsOf(editor).length === 1)
    .sort((one, other) => (one.viewColumn ?? 0) - (other.viewColumn ?? 0));
  return selecting.length === 2 && selecting.includes(active) ? selecting.flatMap(selectedIn) : [];
}

/** The same file may be open beside the diff as well. */
function editorOfSide(uri: vscode.Uri, active: vscode.TextEditor): vscode.TextEditor[] {
  const editors = editorsOf(uri);
  if (editors.includes(active)) return [active];
  const inDiff = editors.filter(
    ({ viewColumn }) => (viewColumn ?? active.viewColumn) === active.viewColumn,
  );
  return (inDiff.length > 0 ? inDiff : editors).slice(0, 1);
}

function selectedIn(editor: vscode.TextEditor): Passage[] {
  return selectionsOf(editor).map((selection) => Passage.of(editor.document, selection));
}

/** From the top down. */
function selectionsOf({ selections }: vscode.TextEditor): vscode.Selection[] {
  return selections
    .filter(({ isEmpty }) => !isEmpty)
    .sort((one, other) => one.start.compareTo(other.start));
}

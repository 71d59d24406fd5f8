import * as vscode from "vscode";
import type { Dataset } from "../datasets/dataset";
import { markedLines } from "./marked-lines";
import { markOf, MARKS, type Mark } from "./row-labels";

const RULER_COLOURS: Partial<Record<Mark, string>> = {
  fail: "testing.iconFailed",
  error: "editorWarning.foreground",
};

export class Gutter implements vscode.Disposable {
  private readonly types: Map<Mark, vscode.TextEditorDecorationType>;

  constructor(extensionUri: vscode.Uri) {
    this.types = new Map(MARKS.map((mark) => [mark, decorationType(extensionUri, mark)]));
  }

  async paint(editor: vscode.TextEditor, dataset: Dataset): Promise<void> {
    const rows = (await dataset.ready()) ? dataset.index.within(markedLines(editor.document)) : [];
    const ranges = new Map<Mark | undefined, vscode.Range[]>(MARKS.map((mark) => [mark, []]));
    for (const row of rows) {
      const verdict = dataset.history.verdictOf(row);
      const mark = verdict && markOf(verdict);
      ranges.get(mark)?.push(new vscode.Range(row.line - 1, 0, row.line - 1, 0));
    }
    for (const [mark, type] of this.types) editor.setDecorations(type, ranges.get(mark) ?? []);
  }

  dispose(): void {
    for (const type of this.types.values()) type.dispose();
  }
}

function decorationType(extensionUri: vscode.Uri, mark: Mark): vscode.TextEditorDecorationType {
  const colour = RULER_COLOURS[mark];
  return vscode.window.createTextEditorDecorationType({
    gutterIconPath: vscode.Uri.joinPath(extensionUri, "media", "gutter", `${mark}.svg`),
    gutterIconSize: "14px",
    overviewRulerColor: colour && new vscode.ThemeColor(colour),
    overviewRulerLane: vscode.OverviewRulerLane.Left,
    rangeBehavior: vscode.DecorationRangeBehavior.ClosedClosed,
  });
}

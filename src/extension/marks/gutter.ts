import * as vscode from "vscode";
import type { Dataset } from "../datasets/dataset";
import { markedRows } from "./marked-lines";
import { markOf, MARKS, type Mark } from "./row-labels";

const RULER_COLOURS: Partial<Record<Mark, string>> = {
  fail: "testing.iconFailed",
  error: "editorWarning.foreground",
};

/** A line has room for one mark, so rows that share it show the one that most needs a look. */
const BY_URGENCY: Mark[] = ["fail", "error", "stale", "tie", "pass"];

export class Gutter implements vscode.Disposable {
  private readonly types: Map<Mark, vscode.TextEditorDecorationType>;

  constructor(extensionUri: vscode.Uri) {
    this.types = new Map(MARKS.map((mark) => [mark, decorationType(extensionUri, mark)]));
  }

  async paint(editor: vscode.TextEditor, dataset: Dataset): Promise<void> {
    const isMarked = (await dataset.ready()) && !dataset.isBlind;
    const lines = isMarked ? markedRows(dataset, editor.document) : [];
    const ranges = new Map<Mark | undefined, vscode.Range[]>(MARKS.map((mark) => [mark, []]));
    for (const [line, rows] of lines) {
      const marks = rows.flatMap((row) => dataset.history.verdictOf(row) ?? []).map(markOf);
      const mark = BY_URGENCY.find((one) => marks.includes(one));
      ranges.get(mark)?.push(new vscode.Range(line - 1, 0, line - 1, 0));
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

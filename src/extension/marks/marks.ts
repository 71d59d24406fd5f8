import * as vscode from "vscode";
import type { Dataset } from "../datasets/dataset";
import type { Datasets } from "../datasets/datasets";
import type { FollowedRow } from "../datasets/follow-rows";
import { DATASET_SELECTOR, openDocument, toDiagnostic } from "../documents";
import { loadEngine } from "../load-engine";
import { throttled } from "../timing";
import { hoverText } from "./hover-text";
import { LensRefresh } from "./lens-refresh";
import { Lenses } from "./lenses";
import { markedLines, markedRows, MOST_ROWS_ON_A_LINE } from "./marked-lines";
import { type Mark, markOf, MARKS } from "./row-labels";

/** The editor waits 250 ms or more before it asks for lenses, and starts over at each refresh. */
const REPAINT_INTERVAL_MS = 700;
/** The editor shows no more than this for one file. */
const MOST_DIAGNOSTICS = 1000;

/** Shows verdicts and problems on the datasets' own lines. */
export function registerMarks(datasets: Datasets, extensionUri: vscode.Uri): vscode.Disposable {
  const gutter = new Gutter(extensionUri);
  const lensesChanged = new vscode.EventEmitter<void>();
  const diagnostics = vscode.languages.createDiagnosticCollection("judgelens.datasets");
  const paintedLines = new WeakMap<vscode.TextDocument, string>();
  const lenses = new Lenses(datasets, lensesChanged.event);
  const refresh = new LensRefresh(
    () => lenses.askedAt,
    () => lensesChanged.fire(),
  );

  function repaintAgain(): void {
    refresh.startOver();
    repaint.request();
  }

  const repaint = throttled(() => {
    if (!refresh.announce()) repaint.request();
    for (const editor of vscode.window.visibleTextEditors) {
      const dataset = datasets.of(editor.document);
      if (!dataset) continue;
      paintedLines.set(editor.document, markedLines(editor.document).join());
      void gutter.paint(editor, dataset);
    }
  }, REPAINT_INTERVAL_MS);
  repaint.request();

  const awaited = new WeakSet<Dataset>();
  const diagnosed = new WeakSet<Dataset>();
  const diagnose = (dataset: Dataset): void => {
    if (dataset.isTracked) diagnosed.add(dataset);
    else diagnosed.delete(dataset);
    const document = openDocument(dataset.uri);
    const problems = dataset.isTracked ? dataset.index.problems.slice(0, MOST_DIAGNOSTICS) : [];
    diagnostics.set(dataset.uri, document && problems.map((one) => toDiagnostic(one, document)));
  };

  return vscode.Disposable.from(
    ...[gutter, lensesChanged, diagnostics, repaint, refresh],
    vscode.languages.registerCodeLensProvider(DATASET_SELECTOR, lenses),
    vscode.languages.registerHoverProvider(DATASET_SELECTOR, {
      provideHover: (document, position) => hoverAt(datasets.of(document), position),
    }),
    datasets.onDidRead(diagnose),
    datasets.onDidChange((dataset) => {
      if (dataset.isTracked !== diagnosed.has(dataset)) diagnose(dataset);
      repaint.request();
      if (dataset.rejudging.size > 0) awaited.add(dataset);
      // Someone is watching that lens.
      else if (awaited.delete(dataset)) repaint.hurry();
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)),
    vscode.window.onDidChangeVisibleTextEditors(repaintAgain),
    // The editor drops a pending refresh of its lenses when it loses the focus.
    vscode.window.onDidChangeActiveTextEditor(repaintAgain),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor: { document } }) => {
      const painted = paintedLines.get(document);
      if (painted !== undefined && painted !== markedLines(document).join()) repaint.request();
    }),
  );
}

async function hoverAt(
  dataset: Dataset | undefined,
  position: vscode.Position,
): Promise<vscode.Hover | undefined> {
  if (!dataset || !(await dataset.ready()) || dataset.isBlind) return undefined;
  const rows = dataset.index.at(position.line + 1);
  const parts: vscode.MarkdownString[] = [];
  for (const [index, row] of rows.slice(0, MOST_ROWS_ON_A_LINE).entries()) {
    const text = await reasonsFor(dataset, row);
    if (text === undefined) continue;
    parts.push(new vscode.MarkdownString(rows.length > 1 ? `\\#${index + 1} ${text}` : text));
  }
  return parts.length > 0 ? new vscode.Hover(parts) : undefined;
}

async function reasonsFor(dataset: Dataset, row: FollowedRow): Promise<string | undefined> {
  const verdict = dataset.history.verdictOf(row);
  const detail = await verdict?.view.detail(verdict.summary.id);
  if (!verdict || !detail) return undefined;
  const { outcome } = detail.records[0];
  const { statementsIn } = await loadEngine();
  const statements = outcome.status === "scored" ? statementsIn(outcome.verdict) : undefined;
  return hoverText({ ...verdict, outcome, statements, settings: verdict.view.header.settings });
}

const RULER_COLOURS: Partial<Record<Mark, string>> = {
  fail: "testing.iconFailed",
  error: "editorWarning.foreground",
};

/** A line has room for one mark, so rows that share it show the one that most needs a look. */
const BY_URGENCY: Mark[] = ["fail", "error", "stale", "tie", "pass"];

class Gutter implements vscode.Disposable {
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

import * as vscode from "vscode";
import type { RunView, Workspace } from "../app";
import type { Dataset } from "./datasets/dataset";
import type { Datasets } from "./datasets/datasets";
import { offerDiagnostic, startDiagnostic } from "./diagnostics/offer";
import { isOneOff, isSameUri, nameOf, revealLine } from "./documents";
import { exportResults } from "./export-results";
import type { Gates } from "./gate/gates";
import { openStoredRun } from "./history/open-stored-run";
import { showDiff } from "./history/stored-texts";
import type { Keys } from "./judging/keys";
import type { Runner } from "./judging/runner";
import type { LazyPanel } from "./lazy-panel";
import { attempt, showInfo } from "./messages";
import { candidateAt } from "./one-off/one-off";
import type { PanelActions, ShownRun } from "./panel/results-panel";

/** What the panel's buttons do. */
export function panelActions(
  datasets: Datasets,
  runner: Runner,
  gates: Gates,
  keys: Keys,
  show: (shown: ShownRun) => Promise<void>,
): PanelActions {
  const of = (shown: ShownRun): Dataset => datasets.get(shown.dataset);
  const storeOf = (shown: ShownRun): Promise<Workspace> => of(shown).storeFor(shown.view);
  return {
    run(shown) {
      const step = shown.view.overview().state === "partial" ? "finish" : undefined;
      void attempt(() => runner.run(of(shown), { step, after: shown.view }));
    },
    takeStep: (shown, step) =>
      void attempt(() => runner.run(of(shown), { step, after: shown.view })),
    stop: (shown) => of(shown).stop(),
    retryErrors: (shown) => void attempt(() => runner.retryErrors(of(shown), shown.view)),
    rejudge: (shown, rowId) =>
      attempt(async () => {
        const summary = shown.view.row(rowId);
        if (summary) await runner.rejudge(of(shown), summary, shown.view);
      }),
    revealRow: (shown, rowId) => void attempt(() => revealRow(of(shown), shown.view, rowId)),
    chooseJudge: (shown) => void attempt(() => runner.changeJudge(of(shown))),
    export: (shown) => void attempt(() => exportResults(shown)),
    runGate: (shown) => void attempt(() => gates.runGate(of(shown))),
    setBaseline: (shown) => void attempt(() => gates.setBaseline(of(shown), shown.view)),
    setUpCi: (shown) => void attempt(() => gates.setUpCi(of(shown))),
    suiteOf: (shown) => of(shown).link.suiteUri,
    rowNow(shown, summary) {
      const { index } = of(shown);
      const row = index.find(summary);
      const { line } = candidateAt(shown.dataset) ?? row ?? summary;
      return { line, stale: index.hasRead && row?.hash !== summary.hash };
    },
    runNow(shown) {
      const { running, history, gate } = of(shown);
      const outdated = history.isOutdated(shown.view);
      return {
        busy: running !== undefined,
        outdated,
        gate: gate?.runId === shown.view.header.runId ? gate.shown : undefined,
        ...of(shown).assess(shown.view),
      };
    },
    hideVerdicts(shown) {
      for (const dataset of datasets.all) dataset.setBlind(isSameUri(shown?.dataset, dataset.uri));
    },
    labelsOf: (shown) => of(shown).labels,
    diagnosticsOf: (shown) => of(shown).diagnostics,
    planDiagnostic: (shown, wish) =>
      void attempt(() => offerDiagnostic(of(shown), shown.view, wish, keys)),
    startDiagnostic: (shown) => void attempt(() => startDiagnostic(of(shown), shown.view, keys)),
    storeOf,
    openRun: async (shown, run) => show(await openStoredRun(datasets, await storeOf(shown), run)),
    openDiff: async (shown, base, rowId) =>
      showDiff({ store: await storeOf(shown), base, next: shown.view, rowId }),
    async reopen(uri, runId) {
      const view = await datasets.get(uri).openRun(runId);
      return view && { view, dataset: uri };
    },
  };
}

async function revealRow(dataset: Dataset, view: RunView, rowId: string): Promise<void> {
  if (isOneOff(dataset.uri)) return revealPassage(dataset.uri);
  const summary = view.row(rowId);
  if (!summary) return;
  await dataset.reread();
  const row = dataset.index.find(summary);
  if (row) await revealLine(dataset.uri, row.line, true);
  else showInfo(`The row that stood on line ${summary.line} is no longer in the dataset.`);
}

/** Keeps the panel in step with the edits and the cursor in its dataset. */
export function followEditor(panel: LazyPanel, datasets: Datasets): vscode.Disposable {
  const selectRowAtCursor = async (editor: vscode.TextEditor): Promise<void> => {
    const dataset = datasets.get(editor.document.uri);
    await dataset.ready();
    const [row] = dataset.index.at(editor.selection.active.line + 1);
    const summary = row && panel.shown && dataset.index.summaryIn(panel.shown.view, row);
    if (summary) panel.selectRow(summary.id);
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

/** Goes to the text that a one-off judged. */
async function revealPassage(oneOff: vscode.Uri): Promise<void> {
  const passage = candidateAt(oneOff);
  if (!passage || !(await passage.open())) {
    return showInfo(`${nameOf(passage?.uri ?? oneOff)} has been closed or deleted.`);
  }
  await passage.read();
  await revealLine(passage.uri, passage.line, true);
}

import { existsSync } from "node:fs";
import * as vscode from "vscode";
import { Workspace } from "../app";
import { offerToBring } from "./bring-files";
import type { Dataset } from "./datasets/dataset";
import { findFiles, isSameUri, renamedUri, rootOf, SUITE_SELECTOR } from "./documents";
import { loadEngine } from "./load-engine";
import { attempt } from "./messages";
import type { ResultsPanel } from "./panel/results-panel";
import type { Services } from "./services";
import { EditorWorkspace } from "./team/team-setting";

type Renames = vscode.FileRenameEvent["files"];

/** A dataset as it was just before a rename. */
interface Former {
  dataset: Dataset;
  suite: vscode.Uri | undefined;
}

/** Keeps the history, the verdicts and the panel with files and folders that are renamed. */
export function followRenames(
  { datasets, suites }: Services,
  panel: ResultsPanel,
): vscode.Disposable {
  // A renamed file's document is closed, and its dataset forgotten, before the rename is reported.
  let before: Former[] = [];
  /** One rename may build on another, so they are taken in turn. */
  let queue = Promise.resolve();

  async function follow(files: Renames, formers: Former[]): Promise<void> {
    const runs = await carry(files);
    for (const { dataset, suite } of formers) {
      const uri = renamedUri(dataset.uri, files);
      const suiteNow = suite && renamedUri(suite, files);
      if (uri) await datasets.get(uri).takeOver(dataset);
      if (suiteNow) await datasets.get(uri ?? dataset.uri).evaluateWith(suiteNow);
    }
    await reopen(runs, files);
    for (const { dataset } of formers) if (renamedUri(dataset.uri, files)) datasets.forget(dataset);
  }

  /** Gives the ids of the runs that have new names. */
  async function carry(files: Renames): Promise<Set<string>> {
    const runs = new Set<string>();
    const onDisk = files.filter(({ newUri }) => newUri.scheme === "file");
    const moves = onDisk.map(({ oldUri, newUri }) => ({ from: oldUri.fsPath, to: newUri.fsPath }));
    // First the editor's store, then the command's.
    const roots = onDisk.flatMap(({ newUri }) => [
      rootOf(newUri) ?? [],
      Workspace.around(newUri.fsPath).root,
    ]);
    const stores = Array.from(new Set(roots.flat()), (root) => new EditorWorkspace(root));
    // Most renames are in projects that JudgeLens has nothing to do with.
    if (!stores.some(({ store }) => existsSync(store)) && (await suites.all()).length === 0) {
      return runs;
    }
    const { carryRename } = await loadEngine();
    for (const store of stores) {
      const isFirst = store === stores[0];
      const carried = await carryRename(store, moves, async () =>
        isFirst ? (await findFiles(SUITE_SELECTOR.pattern)).map(({ fsPath }) => fsPath) : [],
      );
      for (const runId of carried.runs) runs.add(runId);
      if (isFirst) offerToBring(carried, () => suites.invalidate());
    }
    return runs;
  }

  /** The views in memory still have the old names. */
  async function reopen(runs: Set<string>, files: Renames): Promise<void> {
    for (const dataset of datasets.all) {
      await dataset.reopen(runs);
      dataset.refresh();
    }
    const { shown } = panel;
    if (!shown) return;
    const { runId } = shown.view.header;
    const uri = renamedUri(shown.dataset, files) ?? shown.dataset;
    if (!runs.has(runId) && isSameUri(uri, shown.dataset)) return;
    const view = (await datasets.get(uri).openRun(runId)) ?? shown.view;
    await panel.update({ ...shown, view, dataset: uri });
  }

  return vscode.Disposable.from(
    vscode.workspace.onWillRenameFiles(() => {
      const tracked = datasets.all.filter(({ isTracked }) => isTracked);
      before = tracked.map((dataset) => ({ dataset, suite: dataset.link.chosen }));
    }),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      const formers = before.splice(0);
      queue = queue.then(() => attempt(() => follow(files, formers)));
    }),
  );
}

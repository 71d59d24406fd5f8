import * as vscode from "vscode";
import type { Dataset } from "./datasets/dataset";
import type { Datasets } from "./datasets/datasets";
import { isSameUri } from "./documents";
import { logFailure } from "./messages";
import type { ResultsPanel } from "./panel/results-panel";

type Rename = vscode.FileRenameEvent["files"][number];

/** Keeps the verdicts and the panel with a dataset whose file or folder is renamed. */
export function followRenames(datasets: Datasets, panel: ResultsPanel): vscode.Disposable {
  // A renamed file's document is closed, and its dataset forgotten, before the rename is reported.
  let before: Dataset[] = [];

  async function carryOver(former: Dataset, uri: vscode.Uri): Promise<void> {
    await datasets.get(uri).takeOver(former);
    const { shown } = panel;
    if (shown && isSameUri(shown.dataset, former.uri))
      await panel.update({ ...shown, dataset: uri });
    datasets.forget(former);
  }

  return vscode.Disposable.from(
    vscode.workspace.onWillRenameFiles(() => (before = datasets.all)),
    vscode.workspace.onDidRenameFiles(({ files }) => {
      for (const former of before.splice(0).filter(({ isTracked }) => isTracked)) {
        const uri = files.map((rename) => renamed(former.uri, rename)).find(Boolean);
        if (uri) carryOver(former, uri).catch(logFailure);
      }
    }),
  );
}

function renamed(uri: vscode.Uri, { oldUri, newUri }: Rename): vscode.Uri | undefined {
  if (!`${uri.toString()}/`.startsWith(`${oldUri.toString()}/`)) return undefined;
  return newUri.with({ path: newUri.path + uri.path.slice(oldUri.path.length) });
}

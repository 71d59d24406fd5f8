import * as vscode from "vscode";
import type { RunCatalog } from "../../app";
import { UserError } from "../../core/errors";
import { nameFault, type RunEntry } from "../../core/runs/history";
import type { Datasets } from "../datasets/datasets";
import { revealLine } from "../documents";
import { exportResults } from "../export-results";
import { loadEngine } from "../load-engine";
import { command, logFailure } from "../messages";
import type { ResultsPanel } from "../panel/results-panel";
import type { ShownRun } from "../panel/shown-run";
import { deleteRuns, pruneStore } from "./free-space";
import { openStoredRun } from "./open-stored-run";
import { restorePrompt } from "./restore-prompt";
import type { DatasetNode, RunNode, StoreNode, TreeNode } from "./run-nodes";
import { RunTree } from "./run-tree";

/** The view of suites and runs, and what its items can do. */
export function registerSideBar(datasets: Datasets, panel: ResultsPanel): vscode.Disposable {
  const tree = new RunTree();
  const open = ({ store, run }: RunNode): Promise<ShownRun> => openStoredRun(datasets, store, run);

  function forget({ runId }: RunEntry): void {
    panel.forgetRun(runId);
    for (const dataset of datasets.all) {
      if (dataset.history.drop(runId)) dataset.load().then(() => dataset.refresh(), logFailure);
    }
  }

  /** Of two selected runs, the older is the base. */
  async function compare(clicked: RunNode, selected?: TreeNode[]): Promise<void> {
    const [next = clicked, base, ...rest] = runsAmong(clicked, selected);
    if (rest.length > 0 || (base && base.store.store !== next.store.store)) {
      throw new UserError("Select one run, or two runs of the same store.");
    }
    await panel.compare(await open(next), base?.run.runId);
  }

  const changing = <Args extends unknown[]>(action: (...args: Args) => Promise<unknown>) =>
    async function (...args: Args): Promise<void> {
      try {
        await action(...args);
      } finally {
        tree.refresh();
        panel.refresh();
      }
    };

  const commands: Record<string, (...args: never[]) => unknown> = {
    refresh: () => tree.search(),
    evaluate: ({ suite, uri }: DatasetNode) =>
      vscode.commands.executeCommand("judgelens.evaluate", suite ?? uri, []),
    openFile: ({ suite, uri }: DatasetNode) => revealLine(suite ?? uri, 1, false),
    open: async (node: RunNode) => panel.show(await open(node)),
    compare,
    async export(node: RunNode) {
      const { view, dataset } = await open(node);
      await exportResults(datasets.get(dataset), view);
    },
    restorePrompt,
    name: changing(nameRun),
    pin: changing(async (node: RunNode) => (await catalogOf(node)).pin(node.run.runId)),
    unpin: changing(async (node: RunNode) => (await catalogOf(node)).unpin(node.run.runId)),
    delete: changing((node: RunNode, selected?: TreeNode[]) =>
      deleteRuns(runsAmong(node, selected), forget),
    ),
    prune: changing((node: StoreNode) => pruneStore(node, forget)),
  };

  return vscode.Disposable.from(
    tree,
    ...Object.entries(commands).map(([name, action]) => command(`judgelens.runs.${name}`, action)),
  );
}

/** Newest first. */
function runsAmong(clicked: RunNode, selected: TreeNode[] = [clicked]): RunNode[] {
  return selected
    .filter((node) => node.kind === "run")
    .sort((one, other) => other.run.runId.localeCompare(one.run.runId));
}

async function catalogOf({ store }: RunNode): Promise<RunCatalog> {
  return new (await loadEngine()).RunCatalog(store);
}

async function nameRun(node: RunNode): Promise<void> {
  const name = await vscode.window.showInputBox({
    title: "Name the run",
    prompt: "A named run is never pruned. Leave it empty to remove the name.",
    value: node.run.name,
    validateInput: (text) => nameFault(text.trim()),
  });
  if (name !== undefined) await (await catalogOf(node)).name(node.run.runId, name);
}

import { dirname, join } from "node:path";
import * as vscode from "vscode";
import { Workspace } from "../../app";
import { messageOf } from "../../core/errors";
import { formatMean } from "../../core/runs/run-wording";
import { storeStamp } from "../datasets/journal-watch";
import { locateFiles } from "../datasets/locate-files";
import { findFiles, SUITE_SELECTOR, watchFiles } from "../documents";
import { loadEngine } from "../load-engine";
import { logFailure } from "../messages";
import { EditorWorkspace } from "../team/team-setting";
import { itemOf } from "./run-items";
import {
  childrenOf,
  datasetNodes,
  type RunNode,
  type StoreNode,
  type SuiteFile,
  type TreeNode,
} from "./run-nodes";

const MOST_FILES = 200;

const POLL_INTERVAL_MS = 1500;
/** A store that is slow to list is listed less often, as a live run changes it all the time. */
const PAUSE_PER_READING = 5;
const LONGEST_PAUSE_MS = 5000;

/** The side bar's list of suites and runs. It reads nothing, and watches nothing, while hidden. */
export class RunTree implements vscode.TreeDataProvider<TreeNode>, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changes.event;
  readonly getTreeItem = itemOf;
  private readonly view = vscode.window.createTreeView("judgelens.runs", {
    treeDataProvider: this,
    canSelectMany: true,
    showCollapseAll: true,
  });
  private found: Promise<[Workspace[], SuiteFile[]]> | undefined;
  /** The state of the stores when they were last listed. */
  private stamp: string | undefined;
  private restsUntil = 0;
  private watching: vscode.Disposable | undefined;

  constructor() {
    this.view.onDidChangeVisibility(({ visible }) => {
      this.watching?.dispose();
      this.watching = undefined;
      if (!visible) return;
      this.watching = this.watch();
      if (this.found) this.search();
    });
  }

  async getChildren(node?: TreeNode): Promise<TreeNode[]> {
    if (node) return childrenOf(node);
    if (this.view.visible) this.watching ??= this.watch();
    const [stores, suites] = await (this.found ??= Promise.all([findStores(), findSuites()]));
    this.stamp = await stampOf(stores);
    const started = performance.now();
    const { runs, sizes, faults } = await read(stores);
    this.view.message = faults.join("\n") || undefined;
    const now = performance.now();
    this.restsUntil = now + Math.min((now - started) * PAUSE_PER_READING, LONGEST_PAUSE_MS);
    const datasets = datasetNodes(runs, suites);
    return datasets.length > 0 || sizes.some(({ size }) => size.cache > 0)
      ? [...datasets, ...sizes]
      : [];
  }

  refresh(): void {
    this.changes.fire(undefined);
  }

  /** Looks for stores and suites again, too. */
  search(): void {
    this.found = undefined;
    this.refresh();
  }

  dispose(): void {
    this.watching?.dispose();
    this.view.dispose();
    this.changes.dispose();
  }

  private watch(): vscode.Disposable {
    const timer = setInterval(() => void this.poll().catch(logFailure), POLL_INTERVAL_MS);
    const stores = vscode.workspace.createFileSystemWatcher("**/.judgelens", false, true, true);
    return vscode.Disposable.from(
      { dispose: () => clearInterval(timer) },
      watchFiles(SUITE_SELECTOR.pattern, () => this.search()),
      stores,
      stores.onDidCreate(() => this.search()),
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.search()),
    );
  }

  private async poll(): Promise<void> {
    if (!this.found || performance.now() < this.restsUntil) return;
    const [stores] = await this.found;
    if ((await stampOf(stores)) !== this.stamp) this.refresh();
  }
}

async function stampOf(stores: Workspace[]): Promise<string> {
  return (await Promise.all(stores.map(({ store }) => storeStamp(store)))).join();
}

async function read(
  stores: Workspace[],
): Promise<{ runs: RunNode[]; sizes: StoreNode[]; faults: string[] }> {
  const { MODES, RunCatalog } = await loadEngine();
  const found = { runs: [] as RunNode[], sizes: [] as StoreNode[], faults: [] as string[] };
  for (const store of stores) {
    try {
      const catalog = new RunCatalog(store);
      for (const run of await catalog.list()) {
        found.runs.push({ kind: "run", store, run, mean: formatMean(run, MODES[run.mode]) });
      }
      const leftOut = catalog.leftOut();
      if (leftOut) found.faults.push(leftOut);
      const size = catalog.size();
      if (size.total > 0) found.sizes.push({ kind: "store", store, size });
    } catch (error) {
      found.faults.push(`${store.store} could not be read: ${messageOf(error)}`);
    }
  }
  return found;
}

/** Wherever the editor or the command keeps this workspace's runs, or would keep them. */
async function findStores(): Promise<Workspace[]> {
  const folders = (vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath);
  const nested = await findFiles("**/.judgelens/.gitignore", MOST_FILES);
  const roots = [
    ...folders,
    ...folders.map((folder) => Workspace.around(join(folder, "dataset")).root),
    ...nested.map(({ fsPath }) => dirname(dirname(fsPath))),
  ];
  return Array.from(new Set(roots), (root) => new EditorWorkspace(root));
}

async function findSuites(): Promise<SuiteFile[]> {
  const suites: SuiteFile[] = [];
  for (const suite of await findFiles(SUITE_SELECTOR.pattern, MOST_FILES)) {
    // A broken suite is listed by itself, and says what is wrong when it is run.
    const located = await locateFiles(suite).catch(() => undefined);
    suites.push({ suite, dataset: located?.dataset ?? suite });
  }
  return suites;
}

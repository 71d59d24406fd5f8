import * as vscode from "vscode";
import { isBinaryDataset } from "../../core/datasets/formats/format-names";
import { DATASET_SELECTOR, isSameUri, matches, SUITE_SELECTOR, watchFiles } from "../documents";
import { isCompanionName, isSuiteName } from "../file-kinds";
import { logFailure } from "../messages";
import type { PromptSuites } from "../prompts/prompt-suites";
import { debounced } from "../timing";
import { Dataset, type DatasetContext } from "./dataset";
import { Stores } from "./stores";

const DISK_PAUSE_MS = 300;

/** Keeps each dataset in step with its document, its suite and its stores. */
export class Datasets implements vscode.Disposable {
  private readonly known = new Map<string, Dataset>();
  /** Those whose tab was closed. A notification's button may still hold one, and start work on it. */
  private readonly closedOnes = new Map<string, WeakRef<Dataset>>();
  private readonly changes = new vscode.EventEmitter<Dataset>();
  private readonly reads = new vscode.EventEmitter<Dataset>();
  /** Fires for every verdict, so listeners throttle their work. */
  readonly onDidChange = this.changes.event;
  /** Fires when a dataset's rows and problems have been read again. */
  readonly onDidRead = this.reads.event;
  private readonly context: DatasetContext;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    extension: vscode.ExtensionContext,
    promptSuites: PromptSuites,
    private readonly isShown: (dataset: Dataset) => boolean,
  ) {
    const reloadRuns = debounced(() => this.reload((one) => one.load()), DISK_PAUSE_MS);
    const reloadSuites = debounced(() => this.reload((one) => one.lookForSuite()), DISK_PAUSE_MS);
    const suites = watchFiles(SUITE_SELECTOR.pattern, () => reloadSuites.request());
    const behind = new Set<Dataset>();
    const reloadPrompts = debounced(() => {
      this.reload((one) => (behind.has(one) ? one.lookForSuite() : undefined));
      behind.clear();
    }, DISK_PAUSE_MS);
    const reloadPromptsOf = (isBehind: (dataset: Dataset) => boolean): void => {
      for (const one of this.all.filter(
        (dataset) => dataset.readsOtherFiles && isBehind(dataset),
      )) {
        behind.add(one);
        reloadPrompts.request();
      }
    };
    const touched = ({ scheme, fsPath }: vscode.Uri): void =>
      reloadPromptsOf((one) => scheme === "file" && one.dependsOn(fsPath));
    const rereadWhere = (isBehind: (dataset: Dataset) => boolean): void => {
      for (const one of this.all.filter(isBehind)) {
        one.index.invalidate();
        one.refresh();
      }
    };
    const stores = new Stores(extension.globalStorageUri, {
      onGrown: (runId) => {
        // This window's own runs need no reading.
        if (!this.all.some(({ history }) => history.isCurrent(runId))) reloadRuns.request();
      },
      // A run that no dataset holds may still be the base of a verdict.
      onGone: (runId) => {
        for (const { history } of this.all) history.drop(runId);
        reloadRuns.request();
      },
    });
    this.context = {
      stores,
      memory: { chosen: extension.workspaceState, answers: new Map() },
      state: extension.workspaceState,
      suites: promptSuites,
      onChange: (dataset) => {
        // Stop must reach all work, so a dataset that gets busy is known again.
        if (dataset.isBusy && !this.known.has(dataset.uri.toString())) this.adopt(dataset);
        this.changes.fire(dataset);
      },
      onRead: (dataset) => {
        this.reads.fire(dataset);
        this.changes.fire(dataset);
      },
    };
    this.subscriptions = vscode.Disposable.from(
      ...[this.changes, this.reads, reloadRuns, reloadSuites, reloadPrompts, suites, stores],
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("judgelens")) reloadSuites.request();
      }),
      vscode.workspace.onDidOpenTextDocument((document) => this.edited(document)),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (contentChanges.length === 0) return;
        if (matches(SUITE_SELECTOR, document)) reloadSuites.request();
        else this.edited(document);
        touched(document.uri);
      }),
      // A prompt may include any file.
      watchFiles("**", (uri) => {
        touched(uri);
        if (isBinaryDataset(uri.path)) this.edited({ uri });
        rereadWhere(({ index }) => index.readsFile(uri.fsPath));
      }),
      watchFiles("**/*.{png,jpg,jpeg,gif,webp,PNG,JPG,JPEG}", () =>
        rereadWhere(({ index }) => index.namesImageFiles),
      ),
      // The watcher sees nothing outside the workspace.
      vscode.window.onDidChangeActiveTextEditor(() =>
        reloadPromptsOf(({ uri }) => !vscode.workspace.getWorkspaceFolder(uri)),
      ),
      vscode.window.onDidChangeWindowState(({ focused }) => {
        for (const one of this.all) {
          if (focused && one.isBinary && !vscode.workspace.getWorkspaceFolder(one.uri))
            this.edited(one);
        }
      }),
      vscode.workspace.onDidSaveTextDocument((document) => {
        touched(document.uri);
        if (this.known.get(document.uri.toString())?.index.refusal) this.edited(document);
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        // Unsaved edits may have been thrown away.
        touched(document.uri);
        this.closed(document);
      }),
    );
  }

  get all(): Dataset[] {
    return [...this.known.values()];
  }

  get(uri: vscode.Uri): Dataset {
    const key = uri.toString();
    const known = this.known.get(key);
    if (known) return known;
    const closed = this.closedOnes.get(key)?.deref();
    if (closed) return this.adopt(closed);
    const dataset = new Dataset(uri, this.context);
    this.known.set(key, dataset);
    return dataset;
  }

  /** Undefined for a document that cannot be a dataset. An untitled one counts once it is evaluated. */
  of(document: vscode.TextDocument): Dataset | undefined {
    const { path } = document.uri;
    if (isSuiteName(path) || isCompanionName(path) || isBinaryDataset(path)) return undefined;
    const isDatasetFile = !document.isUntitled && matches(DATASET_SELECTOR, document);
    return isDatasetFile ? this.get(document.uri) : this.known.get(document.uri.toString());
  }

  /** Takes the verdicts off this dataset's lines, and puts those of any other back. */
  hideVerdicts(uri: vscode.Uri | undefined): void {
    for (const dataset of this.all) dataset.setBlind(isSameUri(uri, dataset.uri));
  }

  forget(dataset: Dataset): void {
    dataset.stop();
    dataset.labels.dispose();
    this.known.delete(dataset.uri.toString());
    this.context.stores.release(dataset.uri);
    if (dataset.uri.scheme !== "file") this.context.memory.answers.delete(dataset.uri.toString());
    this.changes.fire(dataset);
  }

  dispose(): void {
    for (const dataset of this.all) {
      dataset.stop();
      dataset.labels.dispose();
    }
    this.subscriptions.dispose();
  }

  /** Its file and its store may have changed while nothing watched them. */
  private adopt(dataset: Dataset): Dataset {
    this.closedOnes.delete(dataset.uri.toString());
    this.known.set(dataset.uri.toString(), dataset);
    dataset.successor = undefined;
    dataset.labels.resume();
    dataset.index.expire();
    dataset.loaded = dataset.load().catch(logFailure);
    return dataset;
  }

  private edited({ uri }: { uri: vscode.Uri }): void {
    const dataset = this.known.get(uri.toString());
    dataset?.index.invalidate();
    dataset?.refresh();
  }

  private closed(document: vscode.TextDocument): void {
    const dataset = this.known.get(document.uri.toString());
    // A change of language is also reported as a close.
    if (!dataset || !document.isClosed) return;
    if (document.isUntitled || !(dataset.isBusy || this.isShown(dataset))) {
      this.forget(dataset);
      for (const [key, closed] of this.closedOnes) if (!closed.deref()) this.closedOnes.delete(key);
      if (dataset.uri.scheme === "file")
        this.closedOnes.set(dataset.uri.toString(), new WeakRef(dataset));
    } else {
      // Unsaved edits may have been thrown away.
      dataset.index.invalidate();
      void dataset.ready();
    }
  }

  private reload(load: (dataset: Dataset) => Promise<void> | undefined): void {
    for (const dataset of this.all) load(dataset)?.then(() => dataset.refresh(), logFailure);
  }
}

import { existsSync } from "node:fs";
import * as vscode from "vscode";
import type { RunView } from "../../app/run-view";
import type { Workspace } from "../../app/workspace";
import { UserError } from "../../core/errors";
import type { ModeName } from "../../core/suite/settings";
import { isSameUri, openDocument } from "../documents";
import { loadEngine } from "../load-engine";
import { logFailure } from "../messages";
import { rememberedJudge } from "../settings";
import { RowIndex } from "./row-index";
import { RunHistory } from "./run-history";
import { locateFiles, type Located } from "./sources";
import type { Stores } from "./stores";

export interface DatasetContext {
  stores: Stores;
  memory: vscode.Memento;
  onChange(dataset: Dataset): void;
  onRead(dataset: Dataset): void;
}

/** What the editor knows of one dataset: its rows, its runs and the work under way. */
export class Dataset {
  readonly history = new RunHistory(() => this.changed());
  readonly index: RowIndex;
  /** The run under way. There is one at most. */
  running: AbortController | undefined;
  /** How far that run has come. */
  progress: { finished: number; rows: number } | undefined;
  /** The ids of the rows that it has yet to finish. */
  pending = new Set<string>();
  /** The single rows being judged beside it, by id. */
  readonly rejudging = new Map<string, AbortController>();
  /** Resolves once the stored runs and the suite have been looked for. */
  readonly loaded: Promise<void>;
  private hasSuite = false;
  private mode: ModeName | undefined;
  private evaluated = false;
  private readonly homes = new WeakMap<RunView, Workspace>();

  constructor(
    readonly uri: vscode.Uri,
    private readonly context: DatasetContext,
  ) {
    this.index = new RowIndex(uri, {
      mode: () => this.mode,
      judgedRows: () => this.history.judgedRows(),
      wasJudged: (id) => this.history.wasJudged(id),
      onRead: () => context.onRead(this),
    });
    this.loaded = this.loadRuns()
      .then(() => this.lookForSuite())
      .catch(logFailure);
  }

  /** Most JSONL files are logs and the like, which get no lenses and no diagnostics. */
  get isTracked(): boolean {
    return this.evaluated || this.hasSuite || this.history.newest !== undefined;
  }

  get isBusy(): boolean {
    return this.running !== undefined || this.rejudging.size > 0;
  }

  changed(): void {
    this.context.onChange(this);
  }

  stop(): void {
    this.running?.abort();
    for (const controller of this.rejudging.values()) controller.abort();
  }

  /** Whether the dataset's lines are to be marked. Resolves once the index is up to date. */
  async ready(): Promise<boolean> {
    await this.loaded;
    if (this.isTracked) await this.index.settled().catch(logFailure);
    return this.isTracked;
  }

  /** Makes sure of the rows before acting on one: nothing tells us when a closed file changes. */
  async reread(): Promise<void> {
    await this.loaded;
    if (!openDocument(this.uri)) this.index.invalidate();
    await this.index.settled();
  }

  /** Brings an open dataset's marks up to date, in the background. */
  refresh(): void {
    if (openDocument(this.uri)) void this.ready();
  }

  /** Notes the suite that the user evaluated it with, so that later re-judges use that one too. */
  async evaluateWith(suite: vscode.Uri | undefined): Promise<void> {
    this.evaluated = true;
    await this.context.memory.update(this.suiteKey, suite?.fsPath);
    const modeBefore = this.mode;
    await this.lookForSuite();
    if (this.mode !== modeBefore) this.index.invalidate();
    this.refresh();
  }

  async locate(): Promise<Located> {
    const suitePath = this.context.memory.get<string>(this.suiteKey);
    if (suitePath !== undefined && existsSync(suitePath)) {
      const located = await locateFiles(vscode.Uri.file(suitePath));
      if (isSameUri(located.dataset, this.uri)) return located;
    }
    return locateFiles(this.uri);
  }

  async lookForSuite(): Promise<void> {
    try {
      const { suite } = await this.locate();
      this.hasSuite = suite !== undefined;
      this.mode = suite?.mode;
      const { judgesAlike } = await loadEngine();
      const layers = { suite, defaultJudge: rememberedJudge() };
      this.history.compareBy((header) => judgesAlike(layers, header));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      // A half-typed suite has diagnostics of its own.
      this.hasSuite = true;
    }
    this.changed();
  }

  async loadRuns(): Promise<void> {
    // The name of an untitled file is soon given to another.
    if (this.uri.scheme !== "file") return;
    const { fileSource, recentRuns } = await loadEngine();
    const found: RunView[] = [];
    for (const store of await this.context.stores.of(this.uri)) {
      const views = await recentRuns(store, store.datasetName(fileSource(this.uri.fsPath)));
      for (const view of views) this.homes.set(view, store);
      found.push(...views);
    }
    this.history.merge(found);
  }

  async openRun(runId: string): Promise<RunView | undefined> {
    await this.loaded;
    const known = this.history.byId(runId);
    if (known) return known;
    const { openRun } = await loadEngine();
    for (const store of await this.context.stores.of(this.uri)) {
      const view = await openRun(store, runId);
      if (!view) continue;
      this.addRun(view, store);
      return view;
    }
    return undefined;
  }

  addRun(view: RunView, store: Workspace): void {
    this.homes.set(view, store);
    this.history.add(view);
  }

  /** Carries on from the dataset that this one was before its file was renamed. */
  async takeOver(former: Dataset): Promise<void> {
    for (const view of former.history.all) this.addRun(view, await former.storeFor(view));
    const suitePath = this.context.memory.get<string>(former.suiteKey);
    await this.evaluateWith(suitePath === undefined ? undefined : vscode.Uri.file(suitePath));
  }

  /** The store for a new run, or the one that holds the run that it adds to. */
  async storeFor(parent: RunView | undefined): Promise<Workspace> {
    return (parent && this.homes.get(parent)) ?? (await this.context.stores.of(this.uri))[0];
  }

  private get suiteKey(): string {
    return `suite:${this.uri.toString()}`;
  }
}

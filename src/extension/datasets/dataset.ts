import { resolve } from "node:path";
import type * as vscode from "vscode";
import type { RunEvent, RunView, Workspace } from "../../app";
import type { FieldMap } from "../../core/datasets/mapping";
import type { Progress } from "../../core/runs/progress";
import type { ShownGate } from "../../protocol/gate";
import { JudgeDiagnostics } from "../diagnostics/judge-diagnostics";
import { openDocument } from "../documents";
import { DatasetLabels } from "../labels/dataset-labels";
import { loadEngine } from "../load-engine";
import { logFailure } from "../messages";
import { rememberedJudge } from "../settings";
import { type Assessed, Assessments } from "./assessments";
import { RowIndex } from "./row-index";
import { RunHistory } from "./run-history";
import type { Stores } from "./stores";
import { SuiteLink, type SuiteMemory } from "./suite-link";

export interface DatasetContext {
  stores: Stores;
  memory: SuiteMemory;
  onChange(dataset: Dataset): void;
  onRead(dataset: Dataset): void;
}

/** What the editor knows of one dataset: its rows, its runs and the work under way. */
export class Dataset {
  readonly history = new RunHistory(() => this.changed());
  readonly index: RowIndex;
  readonly link: SuiteLink;
  readonly labels: DatasetLabels;
  readonly diagnostics = new JudgeDiagnostics(() => this.changed());
  /** The run under way. There is one at most. */
  running: AbortController | undefined;
  /** How far that run has come. */
  progress: Progress | undefined;
  /** Its last gate or baseline in this window. */
  gate: { runId: string; shown: ShownGate } | undefined;
  /** The file whose save last had it judged: a prompt, the suite, or one that they include. */
  lastSaved: vscode.Uri | undefined;
  /** A labelling queue is open, so its lines must give no verdict away. */
  isBlind = false;
  /** The ids of the rows that its run has yet to finish. */
  pending = new Set<string>();
  /** The single rows being judged beside it, by id. */
  readonly rejudging = new Map<string, AbortController>();
  /** Resolves once the stored runs and the suite have been looked for. */
  readonly loaded: Promise<void>;
  private readonly homes = new WeakMap<RunView, Workspace>();
  private readonly assessments = new Assessments(
    (view) => this.storeFor(view),
    () => this.changed(),
  );

  constructor(
    readonly uri: vscode.Uri,
    private readonly context: DatasetContext,
  ) {
    this.link = new SuiteLink(uri, context.memory);
    this.labels = new DatasetLabels(
      uri,
      () => this.link.suite,
      () => this.changed(),
    );
    this.index = new RowIndex(uri, {
      reading: () => ({ suite: this.link.suite, fields: this.link.fields }),
      judgedRows: () => this.history.judgedRows(),
      wasJudged: (id) => this.history.wasJudged(id),
      onRead: () => context.onRead(this),
    });
    this.loaded = this.load().catch(logFailure);
  }

  /** Most files of these formats are logs and settings, which get no lenses and no diagnostics. */
  get isTracked(): boolean {
    return this.link.exists || this.history.newest !== undefined;
  }

  get isBusy(): boolean {
    return this.running !== undefined || this.rejudging.size > 0 || this.diagnostics.isRunning;
  }

  changed(): void {
    this.context.onChange(this);
  }

  setBlind(isBlind: boolean): void {
    if (isBlind === this.isBlind) return;
    this.isBlind = isBlind;
    this.changed();
  }

  stop(): void {
    this.running?.abort();
    this.diagnostics.stop();
    for (const controller of this.rejudging.values()) controller.abort();
  }

  /** Subscribes to the dataset's one run. */
  follow(event: RunEvent, store: Workspace): void {
    if (event.type === "start") {
      this.pending = new Set(event.runs.flatMap(({ plan }) => plan.rows.map(({ id }) => id)));
      for (const { view } of event.runs) this.addRun(view, store);
    }
    if (event.type === "row") this.pending.delete(event.record.id);
    if (event.type === "progress") this.progress = event.progress;
    // A tournament adds no verdict to the lines, so only its progress tells of it.
    if (event.type === "progress" && event.progress.stage === "tournament") this.changed();
  }

  endRun(): void {
    this.running = undefined;
    this.progress = undefined;
    this.pending.clear();
    this.assessments.expire();
    this.changed();
  }

  /** Text that has no file has no history either. */
  assess(view: RunView): Assessed {
    return this.uri.scheme === "file" ? this.assessments.of(view) : {};
  }

  /** The prompt's newest run on all rows, for each target that it has. */
  lastRunsOf(prompt: vscode.Uri): RunView[] {
    const byVariant = new Map<string | undefined, RunView>();
    for (const view of this.history.all) {
      const { subject, selection } = view.header;
      const path = resolve(this.homes.get(view)?.root ?? "", subject?.prompt?.path ?? "");
      if (selection || path !== prompt.fsPath || byVariant.has(subject?.variant)) continue;
      byVariant.set(subject?.variant, view);
    }
    return [...byVariant.values()].reverse();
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
    if (!openDocument(this.uri)) this.index.expire();
    await this.index.settled();
    if (this.index.refusal) throw this.index.refusal;
  }

  /** Brings an open dataset's marks up to date, in the background. */
  refresh(): void {
    if (openDocument(this.uri)) void this.ready();
  }

  /** Notes the suite that the user evaluated it with, so that later re-judges use that one too. */
  async evaluateWith(suite: vscode.Uri | undefined): Promise<void> {
    await this.link.choose(suite);
    await this.lookForSuite();
    this.refresh();
  }

  /** Reads ambiguous fields in this way from now on, unless the suite names them. */
  answerWith(answers: FieldMap): void {
    this.link.answers = answers;
    this.index.followSuite();
    this.refresh();
  }

  async lookForSuite(): Promise<void> {
    await this.link.update();
    this.index.followSuite();
    const layers = { suite: this.link.suite, defaultJudge: rememberedJudge() };
    const engine = this.isTracked ? await loadEngine() : undefined;
    this.history.compareBy((header) => engine?.judgesAlike(layers, header) ?? true);
    this.changed();
  }

  /** Looks for stored runs and a suite. The engine is loaded only if there is either. */
  async load(): Promise<void> {
    // The name of an untitled file is soon given to another.
    const stores = this.uri.scheme === "file" ? await this.context.stores.withRuns(this.uri) : [];
    const found: RunView[] = [];
    for (const { store, name } of stores) {
      const views = await (await loadEngine()).recentRuns(store, name);
      for (const view of views) this.homes.set(view, store);
      found.push(...views);
    }
    this.assessments.expire();
    this.history.merge(found);
    await this.lookForSuite();
  }

  async openRun(runId: string): Promise<RunView | undefined> {
    await this.loaded;
    const known = this.history.byId(runId);
    if (known) return known;
    const { openRun } = await loadEngine();
    for (const store of await this.context.stores.all(this.uri)) {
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
    this.refresh();
  }

  /** Carries on from the dataset that this one was before its file was renamed. */
  async takeOver(former: Dataset): Promise<void> {
    this.answerWith(former.link.answers);
    for (const view of former.history.all) this.addRun(view, await former.storeFor(view));
    await this.evaluateWith(former.link.chosen);
  }

  /** The store for a new run, or the one that holds the run that it adds to. */
  async storeFor(parent: RunView | undefined): Promise<Workspace> {
    return (parent && this.homes.get(parent)) ?? this.context.stores.forNewRuns(this.uri);
  }
}

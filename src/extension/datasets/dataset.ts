import * as vscode from "vscode";
import type { RunView, SuiteNow, Workspace } from "../../app";
import { isBinaryDataset } from "../../core/datasets/formats/format-names";
import type { FieldMap } from "../../core/datasets/mapping";
import type { Suite } from "../../core/suite/schema";
import type { ShownGate } from "../../protocol/gate";
import type { LatestDiagnostics } from "../diagnostics/shown-diagnostics";
import { isSameUri, openDocument, rootOf } from "../documents";
import type { JudgeComparison } from "../judges/judge-comparison";
import { DatasetLabels } from "../labels/dataset-labels";
import { loadEngine } from "../load-engine";
import { logFailure } from "../messages";
import type { PromptSuites } from "../prompts/prompt-suites";
import { rememberedJudge } from "../settings";
import { DatasetTasks } from "../tasks/dataset-tasks";
import {
  afterRename,
  type Basis,
  basisOf,
  Finding,
  type JudgeEdit,
  type Lesson,
} from "../teaching/findings";
import type { Assessed } from "./assessments";
import { DatasetState } from "./dataset-state";
import { locateFiles, readAsEdited } from "./locate-files";
import type { Snapshot } from "./row-index";
import { snapshotOf } from "./snapshot";
import type { Stores } from "./stores";
import { SuiteLink, type SuiteMemory } from "./suite-link";

export interface DatasetContext {
  stores: Stores;
  memory: SuiteMemory;
  state: vscode.Memento;
  suites: PromptSuites;
  onChange(dataset: Dataset): void;
  onRead(dataset: Dataset): void;
}

/** A dataset's state, joined to its document, its suite, its labels and its stores. */
export class Dataset extends DatasetState {
  readonly link: SuiteLink;
  readonly labels: DatasetLabels;
  readonly tasks = new DatasetTasks(() => this.changed());
  readonly diagnostics: LatestDiagnostics = {};
  readonly lesson: Finding<Lesson>;
  readonly judgeComparison: Finding<JudgeComparison>;
  readonly judgeEdit: Finding<JudgeEdit>;

  /** Its last gate or baseline in this window. */
  gate: { runId: string; shown: ShownGate } | undefined;
  /** The file whose save last had it judged: a prompt, the suite, or one that they include. */
  lastSaved: vscode.Uri | undefined;
  /** A labelling queue is open, so its lines must give no verdict away. */
  isBlind = false;

  /** The single rows being judged beside it, by id. */
  readonly rejudging = new Map<string, AbortController>();
  /** Resolves once the stored runs and the suite have been looked for. */
  loaded: Promise<void>;

  constructor(
    readonly uri: vscode.Uri,
    private readonly context: DatasetContext,
  ) {
    super(uri.scheme === "file" ? uri.fsPath : undefined);
    this.link = new SuiteLink(uri, context.memory);
    this.labels = new DatasetLabels(
      uri,
      () => this.link.suite,
      (view) => this.present(view),
      () => this.changed(),
    );
    this.lesson = new Finding(context.state, `lesson:v1:${uri.toString()}`, this);
    this.judgeComparison = new Finding(context.state, `judges:v1:${uri.toString()}`, this);
    this.judgeEdit = new Finding(context.state, `judgeEdit:v1:${uri.toString()}`, this);

    this.loaded = this.load().catch(logFailure);
  }

  /** Most files of these formats are logs and settings, which get no lenses and no diagnostics. */
  get isTracked(): boolean {
    return this.link.exists || this.history.shown !== undefined;
  }

  /** Whether its runs depend on other files, such as prompts, scripts and the judge's own. */
  get readsOtherFiles(): boolean {
    const hasScript = ({ header }: RunView): boolean =>
      header.settings.checks?.some(({ type }) => type === "script") ?? false;
    const hasJudgeFiles = this.link.isBroken || this.link.suite?.loaded !== undefined;
    return this.hasTarget || hasJudgeFiles || this.history.all.some(hasScript);
  }

  override dependsOn(path: string): boolean {
    return this.link.isBroken || super.dependsOn(path);
  }

  get hasTarget(): boolean {
    return this.history.all.some(({ header }) => header.subject !== undefined);
  }

  get isBusy(): boolean {
    return this.running !== undefined || this.rejudging.size > 0 || this.tasks.isRunning;
  }

  basis(): Basis {
    return basisOf(this.uri, this.link, this.index.fingerprint);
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
    this.tasks.stop();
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
    if (!openDocument(this.uri)) this.index.expire();
    await this.index.settled();
    if (this.index.refusal) throw this.index.refusal;
  }

  /** It is never open in the editor, so its file is followed instead. */
  get isBinary(): boolean {
    return isBinaryDataset(this.uri.path);
  }

  /** Brings an open or binary dataset's rows and marks up to date, in the background. */
  refresh(): void {
    if (this.isBinary || openDocument(this.uri)) void this.ready();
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

  override async lookForSuite(): Promise<void> {
    await this.link.update();
    await super.lookForSuite();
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

  override addRun(view: RunView, store: Workspace): void {
    super.addRun(view, store);
    this.refresh();
  }

  /** Carries on from the dataset that this one was before its file was renamed. */
  async takeOver(former: this): Promise<void> {
    this.link.takeOver(former.link);
    await this.takeRunsOf(former);
    await this.evaluateWith(former.link.chosen);
    await this.lesson.takeOver(former.lesson, (lesson) => ({
      ...afterRename(lesson),
      moved: true,
    }));
    await this.judgeComparison.takeOver(former.judgeComparison, afterRename);
    await this.judgeEdit.takeOver(former.judgeEdit);
  }

  protected onRead(): void {
    this.context.onRead(this);
  }

  protected snapshot(): Promise<Snapshot> {
    return snapshotOf(this.uri);
  }

  protected reading(): { suite: Suite | undefined; fields: FieldMap } {
    return { suite: this.link.suite, fields: this.link.fields };
  }

  protected async suites(): Promise<[SuiteNow, ...SuiteNow[]]> {
    const { uri, link } = this;
    const now = (suite?: Suite, suiteUri?: vscode.Uri): SuiteNow => ({
      layers: { suite, defaultJudge: rememberedJudge() },
      place: { suitePath: suiteUri?.fsPath, root: rootOf(suiteUri ?? uri), readText: readAsEdited },
    });
    // Searching the workspace is only worth it for a dataset whose outputs are made.
    const all = this.hasTarget ? await this.context.suites.all() : [];
    const others = all.filter(
      (one) => isSameUri(one.dataset, uri) && !isSameUri(link.suiteUri ?? uri, one.suiteUri),
    );
    const reread = others.map(async ({ suite, suiteUri }) => {
      // The list is kept until a suite changes, and so misses an edit to a judge's file.
      const fresh = suite.loaded && (await locateFiles(suiteUri).catch(() => undefined));
      return now(fresh?.suite ?? suite, suiteUri);
    });
    return [now(link.suite, link.suiteUri), ...(await Promise.all(reread))];
  }

  /** The name of an untitled file is soon given to another. */
  protected async storesWithRuns(): Promise<{ store: Workspace; name: string }[]> {
    return this.uri.scheme === "file" ? this.context.stores.withRuns(this.uri) : [];
  }

  protected storeForNewRuns(): Promise<Workspace> {
    return this.context.stores.forNewRuns(this.uri);
  }

  protected async assessNow(view: RunView): Promise<Assessed> {
    try {
      const { assessChange } = await loadEngine();
      const mayRunGit = vscode.workspace.isTrusted;
      const { standing, step } = await assessChange(await this.storeFor(view), view, { mayRunGit });
      return { standing, step };
    } catch (error) {
      logFailure(error);
      return {};
    }
  }
}

import { resolve, sep } from "node:path";
import type { RunEvent, RunView, SuiteNow, Workspace } from "../../app";
import type { FieldMap } from "../../core/datasets/mapping";
import { isSameLine } from "../../core/runs/line";
import { type Progress, slowdownSentence } from "../../core/runs/progress";
import type { RunHeader } from "../../core/runs/run";
import type { Suite } from "../../core/suite/schema";
import { loadEngine } from "../load-engine";
import { type Assessed, Assessments } from "./assessments";
import { RowIndex, type Snapshot } from "./row-index";
import { RunHistory } from "./run-history";
import { bestVariant, SideBySide } from "./side-by-side";

/**
 * What is known of one dataset: its rows, its runs and the work under way. It decides all that the
 * lenses, the status bar, the panel and an export say, and knows nothing of the editor's API.
 */
export abstract class DatasetState {
  readonly index: RowIndex = new RowIndex({
    snapshot: () => this.snapshot(),
    reading: () => this.reading(),
    judgedRows: () => this.history.judgedRows(),
    wasJudged: (id) => this.history.wasJudged(id),
    onRead: () => this.onRead(),
  });
  readonly history: RunHistory = new RunHistory(
    (view, row) => this.index.summaryIn(view, row),
    () => this.changed(),
  );
  readonly variants: SideBySide = new SideBySide(
    this.history,
    (view) => this.present(view),
    () => this.changed(),
  );
  /** The run under way. There is one at most. */
  running: AbortController | undefined;
  /** How far that run has come. */
  progress: Progress | undefined;
  /** The ids of the rows that its run has yet to finish. */
  pending = new Set<string>();
  /** The dataset that has taken over, since its file was renamed. */
  successor: this | undefined;
  private looks = 0;
  /** By header, which a run shares with the form in which it is presented. */
  private readonly homes = new WeakMap<RunHeader, Workspace>();
  /** The prompts, includes and programs' files of the last look at the suites. */
  private sources: Set<string> | undefined;
  private readonly assessments = new Assessments(
    (view) => this.assessNow(view),
    () => this.changed(),
  );

  /** Undefined for text that has no file, and so no history either. */
  constructor(private readonly path: string | undefined) {}

  abstract changed(): void;
  protected abstract onRead(): void;
  /** The text as the user sees it now. */
  protected abstract snapshot(): Promise<Snapshot>;
  protected abstract reading(): { suite: Suite | undefined; fields: FieldMap };
  /** The suite that it is evaluated with, and then any others that name it. */
  protected abstract suites(): Promise<[SuiteNow, ...SuiteNow[]]>;
  /** The stores with runs of it, and the name that it has in each. */
  protected abstract storesWithRuns(): Promise<{ store: Workspace; name: string }[]>;
  protected abstract storeForNewRuns(): Promise<Workspace>;
  /** It must not reject. */
  protected abstract assessNow(view: RunView): Promise<Assessed>;

  /** Subscribes to the dataset's one run. */
  follow(event: RunEvent, store: Workspace): void {
    if (event.type === "start") {
      this.pending = new Set(event.runs.flatMap(({ plan }) => plan.rows.map(({ id }) => id)));
      for (const { view } of event.runs) this.addRun(view, store);
      if (event.runs[0]) this.history.focusOn(event.runs[0].view);
    }
    if (event.type === "row") this.pending.delete(event.record.id);
    if (event.type !== "progress") return;
    const wasSlowed = this.slowdown;
    this.progress = event.progress;
    // A tournament or a slowdown adds no verdict to the lines, so only progress tells of it.
    if (event.progress.stage === "tournament" || this.slowdown !== wasSlowed) this.changed();
  }

  /** Itself under its present name, for a notification's button, which may be pressed much later. */
  get current(): this {
    return this.successor?.current ?? this;
  }

  /** Why the run under way is being slowed, if it is. */
  get slowdown(): string | undefined {
    return this.progress?.slowdown && slowdownSentence(this.progress.slowdown);
  }

  endRun(): void {
    this.running = undefined;
    this.progress = undefined;
    this.pending.clear();
    this.assessments.expire();
    this.changed();
  }

  assess(view: RunView): Assessed {
    return this.path === undefined ? {} : this.assessments.of(view, this.present(view));
  }

  /** A run as it is shown and exported. One that a later run has replaced is history, and stays whole. */
  present(view: RunView): RunView {
    return this.history.all.includes(view) ? this.index.present(view) : view;
  }

  /** The same by its id. Undefined for a run that is history. */
  presentRun(runId: string): RunView | undefined {
    const view = this.history.byId(runId);
    return view && this.present(view);
  }

  /** The prompt's run on all rows that is shown for each of its targets, the one in focus first. */
  lastRunsOf(promptPath: string): RunView[] {
    const { all, shown } = this.history;
    const found: RunView[] = [];
    for (const view of all) {
      const { subject, selection } = view.header;
      const path = resolve(this.homes.get(view.header)?.root ?? "", subject?.prompt?.path ?? "");
      const isKnown = found.some(({ header }) => isSameLine(header, view.header));
      if (selection || path !== promptPath || isKnown) continue;
      const runs = this.history.runsOf(view.header).filter(({ header }) => !header.selection);
      found.unshift(this.history.shownAmong(runs) ?? view);
    }
    // Beside a run that is up to date, one that is not is of a target that the suite has dropped.
    const kept = found.filter((view) => this.history.whatChanged(view) !== "prompt");
    const inFocus = ({ header }: RunView): number =>
      Number(shown && isSameLine(header, shown.header));
    return (kept.length > 0 ? kept : found).sort((one, other) => inFocus(other) - inFocus(one));
  }

  /** Reads the stored runs. The engine is loaded only if there are any. */
  async load(): Promise<void> {
    const found: RunView[] = [];
    for (const { store, name } of await this.storesWithRuns()) {
      const views = await (await loadEngine()).recentRuns(store, name);
      for (const view of views) this.homes.set(view.header, store);
      found.push(...views);
    }
    this.assessments.expire();
    this.history.merge(found);
    await this.lookForSuite();
    const { shown, hasFocus } = this.history;
    const best = shown && !hasFocus && bestVariant(this.variants.runsBeside(shown), shown);
    if (best) this.history.focusOn(best);
  }

  /** Takes the runs of the dataset that this one was before a rename, and shows the same one. */
  async takeRunsOf(former: this): Promise<void> {
    this.successor = undefined;
    former.successor = this;
    const { all, shown } = former.history;
    if (shown) this.history.focusOn(shown);
    for (const view of all) this.addRun(view, await former.storeFor(view));
  }

  /** Reads these runs again, as their views have the names from before a rename. */
  async reopen(renamed: Set<string>): Promise<void> {
    const { all, shown } = this.history;
    const stale = all.filter(({ header, isRunning }) => renamed.has(header.runId) && !isRunning);
    if (shown && stale.includes(shown)) this.history.focusOn(shown);
    for (const { header } of stale) this.history.drop(header.runId);
    if (renamed.size > 0) await this.load();
  }

  /** Finds out which runs the suites and their prompts have left behind. */
  async lookForSuite(): Promise<void> {
    this.index.followSuite();
    const look = ++this.looks;
    const isKnown = this.history.shown ?? this.running ?? this.reading().suite;
    const { freshnessOf } = isKnown ? await loadEngine() : {};
    const sources = freshnessOf && new Set<string>();
    if (look === this.looks) this.sources = sources;
    const freshness = await freshnessOf?.(this.path, await this.suites(), sources);
    // A later look may have ended first.
    if (look === this.looks) {
      this.history.compareBy((view) =>
        freshness?.(view.header, this.homes.get(view.header)?.root ?? ""),
      );
      this.variants.inSuites = freshness?.variants;
    }
    this.changed();
  }

  /** Whether a change to this file or folder could leave a run behind. */
  dependsOn(path: string): boolean {
    // Each is a file, or a folder with all that is in it.
    const holds = (outer: string, inner: string): boolean => (inner + sep).startsWith(outer + sep);
    return !this.sources || [...this.sources].some((one) => holds(one, path) || holds(path, one));
  }

  addRun(view: RunView, store: Workspace): void {
    this.homes.set(view.header, store);
    this.history.add(view);
  }

  /** The store for a new run, or the one that holds the run that it adds to. */
  async storeFor(parent: RunView | undefined): Promise<Workspace> {
    return (parent && this.homes.get(parent.header)) ?? this.storeForNewRuns();
  }
}

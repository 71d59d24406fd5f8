import type { RunView } from "../../app";
import { readsAlike } from "../../core/datasets/match-rows";
import type { Outdated } from "../../core/runs/drift";
import { isSameLine } from "../../core/runs/line";
import type { RunHeader } from "../../core/runs/run";
import type { RowSummary } from "../../core/runs/view";
import type { FollowedRow } from "./follow-rows";

type Freshness = (view: RunView) => Outdated | undefined;

export interface RowVerdict {
  view: RunView;
  summary: RowSummary;
  /** The row has been edited since, or its output was made by an earlier prompt. */
  stale: boolean;
  outdated: Outdated | undefined;
}

/** The runs whose verdicts a dataset's lines show: the last whole one of each line of history, and any since. */
export class RunHistory {
  /** Newest first. */
  private views: RunView[] = [];
  /** The run in which each text was last judged, which after a re-judge may be an older one. */
  private readonly lastJudgedIn = new Map<string, RunView>();
  /** A run of the line of history that the user is looking at. */
  private focus: RunHeader | undefined;
  /** A view stays current once it is, and to ask a live one means summing all its rows. */
  private readonly current = new WeakSet<RunView>();
  private readonly watched = new WeakSet<RunView>();
  private freshness: Freshness = () => undefined;
  private outdated = new WeakMap<RunView, Outdated | undefined>();

  constructor(
    private readonly summaryIn: (view: RunView, row: FollowedRow) => RowSummary | undefined,
    private readonly onChange: () => void,
  ) {}

  /** The newest run of the line of history in focus. The lenses and the status bar speak of that line. */
  get newest(): RunView | undefined {
    const { focus } = this;
    return this.views.find(({ header }) => focus && isSameLine(header, focus)) ?? this.views[0];
  }

  /** So that the lenses and the status bar speak of the variant that the panel shows. */
  focusOn({ header }: RunView): void {
    const before = this.newest;
    this.focus = header;
    if (this.newest !== before) this.onChange();
  }

  get all(): readonly RunView[] {
    return this.views;
  }

  /** Takes in how the dataset would be judged now. */
  compareBy(freshness: Freshness): void {
    this.freshness = freshness;
    this.outdated = new WeakMap();
  }

  /** What has changed since the run, of all that would make it come out differently. */
  whatChanged(view: RunView): Outdated | undefined {
    if (!this.outdated.has(view)) this.outdated.set(view, this.freshness(view));
    return this.outdated.get(view);
  }

  byId(runId: string): RunView | undefined {
    return this.views.find((view) => view.header.runId === runId);
  }

  /** Whether the view in memory knows all that the run's journal says. */
  isCurrent(runId: string): boolean {
    const view = this.byId(runId);
    if (!view) return false;
    if (!this.current.has(view) && view.overview().state !== "unfinished") this.current.add(view);
    return this.current.has(view);
  }

  /** Takes in a run that has just started, or is about to gain verdicts. */
  add(view: RunView): void {
    this.replace([...new Set([view, ...this.views])]);
  }

  /** Takes in the runs found on disk, keeping the views that are already in use. */
  merge(stored: RunView[]): void {
    const found = stored.map((view) => {
      const { runId } = view.header;
      return this.isCurrent(runId) ? (this.byId(runId) ?? view) : view;
    });
    if (found.some((view) => !this.views.includes(view))) this.lastJudgedIn.clear();
    const foundIds = new Set(found.map(({ header }) => header.runId));
    this.replace([...found, ...this.views.filter(({ header }) => !foundIds.has(header.runId))]);
  }

  /** Lets go of a run that has been deleted, and says whether it had it. */
  drop(runId: string): boolean {
    const view = this.byId(runId);
    if (!view) return false;
    this.lastJudgedIn.clear();
    this.replace(this.views.filter((other) => other !== view));
    return true;
  }

  verdictOf(row: FollowedRow): RowVerdict | undefined {
    const line = this.newest?.header;
    const verdicts = [this.lastJudgedIn.get(row.hash) ?? [], this.views].flat().flatMap((view) => {
      const isShown = line && isSameLine(view.header, line) && this.views.includes(view);
      const summary = isShown ? this.summaryIn(view, row) : undefined;
      if (!summary || summary.status === "skipped") return [];
      const stale = !readsAlike(summary, row) || this.isSuperseded(view);
      return [{ view, summary, stale, outdated: this.whatChanged(view) }];
    });
    const onThisText = verdicts.filter(({ stale }) => !stale);
    return onThisText.find(({ outdated }) => !outdated) ?? onThisText[0] ?? verdicts[0];
  }

  wasJudged(id: string): boolean {
    return this.views.some((view) => view.row(id) !== undefined);
  }

  async judgedRows(): Promise<FollowedRow[]> {
    const summaries = await this.wholeRun()?.list({ sort: "line", filter: "all", search: "" });
    return (summaries ?? []).map(({ id, hash, line, endLine }) => ({
      id,
      hash,
      line,
      endLine,
      text: "",
      pastIds: [],
    }));
  }

  private wholeRun(): RunView | undefined {
    const line = this.newest?.header;
    return this.views.findLast(({ header }) => line && isSameLine(header, line));
  }

  private isSuperseded({ header }: RunView): boolean {
    return this.newest?.header.subject?.fingerprint !== header.subject?.fingerprint;
  }

  private replace(views: RunView[]): void {
    views.sort((one, other) => other.header.startedAt.localeCompare(one.header.startedAt));
    const whole: RunHeader[] = [];
    this.views = views.filter((view) => {
      const { header } = view;
      if (whole.some((newer) => isSameLine(newer, header))) return false;
      const isComplete = !view.isRunning && view.overview().state === "complete";
      if (!header.selection && isComplete) whole.push(header);
      return true;
    });
    for (const view of views) this.watch(view);
    this.onChange();
  }

  private watch(view: RunView): void {
    if (this.watched.has(view)) return;
    this.watched.add(view);
    view.onChange((row) => {
      if (row && row.status !== "skipped") this.lastJudgedIn.set(row.hash, view);
      // A run that has ended may replace earlier ones.
      if (row) this.onChange();
      else this.replace(this.views);
    });
  }
}

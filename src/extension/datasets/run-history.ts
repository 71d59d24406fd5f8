import type { RunView } from "../../app";
import type { RunHeader } from "../../core/runs/run";
import type { RowSummary } from "../../core/runs/view";
import type { FollowedRow } from "./follow-rows";

export interface RowVerdict {
  view: RunView;
  summary: RowSummary;
  /** The row has been edited since, or its output was made by an earlier prompt. */
  stale: boolean;
  /** The suite or the judge has changed since. */
  outdated: boolean;
}

/** The runs whose verdicts a dataset's lines show: the last whole one of each variant, and any since. */
export class RunHistory {
  /** Newest first. */
  private views: RunView[] = [];
  /** The run in which each row was last judged, which after a re-judge may be an older one. */
  private readonly lastJudgedIn = new Map<string, RunView>();
  /** A view stays current once it is, and to ask a live one means summing all its rows. */
  private readonly current = new WeakSet<RunView>();
  private readonly watched = new WeakSet<RunView>();
  private judgesAlike: (header: RunHeader) => boolean = () => true;
  private outdated = new WeakMap<RunView, boolean>();

  constructor(private readonly onChange: () => void) {}

  get newest(): RunView | undefined {
    return this.views[0];
  }

  get all(): readonly RunView[] {
    return this.views;
  }

  /** Takes in how the dataset would be judged now. */
  compareBy(judgesAlike: (header: RunHeader) => boolean): void {
    this.judgesAlike = judgesAlike;
    this.outdated = new WeakMap();
  }

  /** Whether the suite or the judge has changed since the run. */
  isOutdated(view: RunView): boolean {
    const outdated = this.outdated.get(view) ?? !this.judgesAlike(view.header);
    this.outdated.set(view, outdated);
    return outdated;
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
    const verdicts = [row.id, ...row.pastIds].flatMap((id) =>
      [this.lastJudgedIn.get(id) ?? [], this.views].flat().flatMap((view) => {
        const summary = view.row(id);
        if (!summary || summary.status === "skipped") return [];
        const stale = summary.hash !== row.hash || this.isSuperseded(view);
        return [{ view, summary, stale, outdated: this.isOutdated(view) }];
      }),
    );
    const onThisText = verdicts.filter(({ stale }) => !stale);
    return onThisText.find(({ outdated }) => !outdated) ?? onThisText[0] ?? verdicts[0];
  }

  wasJudged(id: string): boolean {
    return this.views.some((view) => view.row(id) !== undefined);
  }

  async judgedRows(): Promise<FollowedRow[]> {
    const summaries = await this.views.at(-1)?.list({ sort: "line", filter: "all", search: "" });
    return (summaries ?? []).map(({ id, hash, line, endLine }) => ({
      id,
      hash,
      line,
      endLine,
      text: "",
      pastIds: [],
    }));
  }

  private isSuperseded({ header: { subject } }: RunView): boolean {
    const newest = this.views.find(({ header }) => header.subject?.variant === subject?.variant);
    return newest !== undefined && newest.header.subject?.fingerprint !== subject?.fingerprint;
  }

  private replace(views: RunView[]): void {
    views.sort((one, other) => other.header.startedAt.localeCompare(one.header.startedAt));
    const judged = new Set<string | undefined>();
    this.views = views.filter((view) => {
      const { subject, selection } = view.header;
      if (judged.has(undefined) || judged.has(subject?.variant)) return false;
      const isComplete = !view.isRunning && view.overview().state === "complete";
      if (!selection && isComplete) judged.add(subject?.variant);
      return true;
    });
    for (const view of views) this.watch(view);
    this.onChange();
  }

  private watch(view: RunView): void {
    if (this.watched.has(view)) return;
    this.watched.add(view);
    view.onChange((row) => {
      if (row && row.status !== "skipped") this.lastJudgedIn.set(row.id, view);
      this.onChange();
    });
  }
}

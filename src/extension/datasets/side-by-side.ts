import type { RunView } from "../../app";
import { isSameLine } from "../../core/runs/line";
import { isWholeRun } from "../../core/runs/whole-run";
import type { VariantsComparison } from "../../core/view-models/variants";
import { type Engine, loadEngine } from "../load-engine";
import type { RunHistory } from "./run-history";

/** While variants are being judged, they are compared again after this many times as long as that took. */
const LIVE_PAUSE = 20;

interface Compared {
  runIds: string;
  /** Changes with all that the comparison rests on. */
  stamp: string;
  keptUntil: number;
  comparison: VariantsComparison;
}

/** A dataset's variants side by side, for the lenses, the status bar and the panel alike. */
export class SideBySide {
  /** The names of the variants that its suites have now. */
  inSuites: Set<string> | undefined;
  private engine: Engine | undefined;
  /** By the run of the first variant, as each suite has its own. */
  private readonly compared = new WeakMap<RunView, Compared>();

  constructor(
    private readonly history: RunHistory,
    private readonly present: (view: RunView) => RunView,
    private readonly onChange: () => void,
  ) {}

  /** The run and that of each other variant, in the suite's order. Empty if it has none, or is history. */
  runsBeside(view: RunView): RunView[] {
    const { history } = this;
    const { suite, experiment, subject, selection } = view.header;
    if (subject?.variant === undefined || selection || !history.all.includes(view)) return [];
    const candidates = history.all.filter(
      ({ header }) =>
        header.subject?.variant !== undefined &&
        !header.selection &&
        header.suite === suite &&
        header.experiment === experiment,
    );
    const found = [view];
    for (const other of candidates) {
      if (found.some(({ header }) => isSameLine(header, other.header))) continue;
      const line = candidates.filter(({ header }) => isSameLine(header, other.header));
      found.push(history.shownAmong(line) ?? other);
    }
    // A variant that the suite has dropped stays only beside another such.
    const kept = this.isDropped(view) ? found : found.filter((one) => !this.isDropped(one));
    if (kept.length < 2) return [];
    return kept.sort((one, other) => one.header.runId.localeCompare(other.header.runId));
  }

  /** Whether any of the variants would now come out differently. */
  isStale(view: RunView): boolean {
    return this.runsBeside(view).some((one) => this.history.whatChanged(one) !== undefined);
  }

  /** Undefined without variants, and until the engine has loaded, which is reported as a change. */
  known(view: RunView): VariantsComparison | undefined {
    const views = this.runsBeside(view);
    if (views.length === 0) return undefined;
    if (this.engine) return this.compareWith(this.engine, views);
    void this.compare(views).then(this.onChange);
    return undefined;
  }

  async compare(views: RunView[]): Promise<VariantsComparison> {
    this.engine ??= await loadEngine();
    return this.compareWith(this.engine, views);
  }

  private compareWith({ compareVariants }: Engine, views: RunView[]): VariantsComparison {
    const [first] = views;
    const last = first && this.compared.get(first);
    const runIds = views.map(({ header }) => header.runId).join();
    const started = performance.now();
    const isLive = views.some(({ isRunning }) => isRunning);
    if (isLive && last?.runIds === runIds && started < last.keptUntil) return last.comparison;

    const shown = views.map(this.present);
    // An edit moves the verdict only if it removes a row.
    const stamp = JSON.stringify([
      views.map(({ header, revision }) => [header.runId, header.subject?.variant, revision]),
      shown.map(({ removed }) => [...removed]),
    ]);
    if (last?.stamp === stamp) return last.comparison;
    const comparison = compareVariants(shown);
    const keptUntil = started + LIVE_PAUSE * (performance.now() - started);
    if (first) this.compared.set(first, { runIds, stamp, keptUntil, comparison });
    return comparison;
  }

  private isDropped(view: RunView): boolean {
    const isNamed = this.inSuites?.has(view.header.subject?.variant ?? "");
    return !isNamed && this.history.whatChanged(view) === "prompt";
  }
}

/** The whole run with the highest mean, unless it is no higher than that of the one shown. */
export function bestVariant(views: RunView[], shown: RunView): RunView | undefined {
  const meanOf = (view: RunView): number => view.overview().summary.score ?? -1;
  const whole = views.filter((view) => isWholeRun(view.overview()));
  return whole
    .filter((view) => meanOf(view) > meanOf(shown))
    .sort((one, other) => meanOf(other) - meanOf(one))[0];
}

import { RunCatalog } from "../../app";
import { UserError } from "../../core/errors";
import { factsOf, type RunEntry } from "../../core/runs/history";
import { type RunInStore, StoreMemo } from "./store-memo";

const MOST_RUNS = 200;

/** The runs in the shown one's store. */
export class Neighbours {
  /** Newest first. */
  private readonly runs: StoreMemo<RunEntry[]>;
  private readonly inLine: StoreMemo<RunEntry[]>;

  constructor(private readonly run: RunInStore) {
    this.runs = new StoreMemo(run, (workspace) => new RunCatalog(workspace).list());
    const line = run.view.header;
    this.inLine = new StoreMemo(run, (workspace) => new RunCatalog(workspace).list({ line }));
  }

  async get(runId: string): Promise<RunEntry> {
    const run = (await this.runs.get()).find((one) => one.runId === runId);
    if (!run) throw new UserError("That run is no longer stored. Pick another.");
    return run;
  }

  /** The newest of its dataset and of the others, and all that the user has marked. */
  async toPickFrom(): Promise<RunEntry[]> {
    const { dataset } = this.run.view.header;
    const seen = { own: 0, other: 0 };
    return (await this.runs.get()).filter(
      (run) =>
        ++seen[run.dataset === dataset ? "own" : "other"] <= MOST_RUNS ||
        run.pinned ||
        run.name !== undefined,
    );
  }

  /** The newest runs of its line of history, oldest first. */
  async line(): Promise<RunEntry[]> {
    return (await this.inLine.get()).slice(0, MOST_RUNS).reverse();
  }

  /** For each variant of its experiment, the run that started nearest to it. */
  async variants(): Promise<RunEntry[]> {
    const { dataset, suite, experiment, variant, startedAt } = factsOf(this.run.view.header);
    if (variant === undefined) return [];
    const gap = (run: RunEntry): number =>
      Math.abs(Date.parse(run.startedAt) - Date.parse(startedAt));
    const nearest = new Map<string, RunEntry>();
    for (const run of await this.runs.get()) {
      if (run.dataset !== dataset || run.experiment !== experiment) continue;
      if (run.variant === undefined || run.suite !== suite) continue;
      const known = nearest.get(run.variant);
      if (!known || gap(run) < gap(known)) nearest.set(run.variant, run);
    }
    return [...nearest.values()]
      .sort((one, other) => one.runId.localeCompare(other.runId))
      .map((run) => this.asItStands(run));
  }

  private asItStands(run: RunEntry): RunEntry {
    const view = this.run.present(run.runId);
    if (!view || view.removed.size === 0) return run;
    const { summary } = view.overview();
    const { rows, scored, errors, notApplicable, skipped, score, interval } = summary;
    const target = {
      targetLatencyMs: summary.targetLatencyMs,
      targetCost: summary.targetCost,
      targetPriceDate: summary.targetPriceDate,
    };
    return { ...run, rows, scored, errors, notApplicable, skipped, score, interval, ...target };
  }
}

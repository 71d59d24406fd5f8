import type { LiveRun } from "../../app/live-run";
import type { RunView } from "../../app/run-view";
import type { RowPlace } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import type { Dataset } from "../datasets/dataset";
import { touches, type LineSpan } from "../datasets/line-spans";
import type { RowIdentity } from "../datasets/row-index";
import { nameOf } from "../documents";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import type { ShownRun } from "../panel/results-panel";
import type { Keys } from "./keys";
import { confirmCost, planFor, requireTrust } from "./prepare";
import { showProgress } from "./progress";
import { rereadAsking } from "./settle-fields";
import { changeJudge, reportStop } from "./ways-on";

interface Job {
  select?: (row: RowPlace) => boolean;
  /** The run that gains the verdicts, if it was judged in the same way. */
  addTo?: RunView;
  /** Draws new verdicts in place of the cached ones. */
  fresh?: boolean;
  /** Its calls go ahead of those of whole runs. */
  urgent?: boolean;
  /** The id that the one row has in `addTo`, if an edit has changed it. */
  replaces?: string;
}

interface Started extends LiveRun {
  rows: number;
  /** The ids of the rows that it has yet to finish. */
  pending: Set<string>;
}

type ShowRun = (shown: ShownRun, rowId?: string) => Promise<void>;

/** Starts the runs that the user asks for, and offers a way on when one is stopped. */
export class Runner {
  constructor(
    private readonly keys: Keys,
    private readonly show: ShowRun,
  ) {}

  async run(dataset: Dataset, job: Job = {}): Promise<void> {
    const name = nameOf(dataset.uri);
    if (dataset.running) return showInfo(`${name} is already being judged.`);
    const controller = new AbortController();
    dataset.running = controller;
    dataset.changed();
    try {
      const started = await this.start(dataset, job, controller.signal);
      dataset.pending = started.pending;
      await Promise.all([
        showProgress(dataset, started, () => controller.abort()),
        this.show({ view: started.view, dataset: dataset.uri }),
      ]);
      await this.finish(dataset, started, () => this.run(dataset, job));
    } finally {
      dataset.running = undefined;
      dataset.progress = undefined;
      dataset.pending.clear();
      dataset.changed();
    }
  }

  /** Judges the rows on these lines, and adds their verdicts to the newest run. */
  async runLines(dataset: Dataset, lines: LineSpan[]): Promise<void> {
    await rereadAsking(dataset);
    const { index, history } = dataset;
    const rows = index.within(lines);
    if (rows.length === index.within([[1, Infinity]]).length) return this.run(dataset);

    const select = (row: RowPlace): boolean => touches(row, lines);
    const addTo = history.newest;
    const [replaces] = rows.flatMap((row) => {
      const id = addTo && index.briefIn(addTo, row)?.id;
      return id === undefined || id === row.id ? [] : [id];
    });
    // Only a lone row can replace its former self. Among others it would count twice.
    const fits = replaces === undefined || rows.length === 1;
    await this.run(dataset, fits ? { select, addTo, replaces } : { select });
  }

  async retryErrors(dataset: Dataset, view: RunView): Promise<void> {
    const errors = await view.list({ sort: "line", filter: "errors", search: "" });
    await rereadAsking(dataset);
    const ids = new Set(errors.map((brief) => dataset.index.find(brief)?.id));
    await this.run(dataset, { select: (row) => ids.has(row.id), addTo: view });
  }

  /** Judges one row as it now reads. The verdict goes to `shown`, else to the row's own run. */
  async rejudge(dataset: Dataset, identity: RowIdentity, shown?: RunView): Promise<void> {
    await rereadAsking(dataset);
    const row = dataset.index.find(identity);
    if (!row) throw new UserError(`This row is no longer in ${nameOf(dataset.uri)}.`);
    if (dataset.rejudging.has(row.id)) return;

    const verdict = dataset.history.verdictOf(row);
    const addTo = [shown, verdict?.view, dataset.history.newest].find(
      (view) => view && !dataset.history.isOutdated(view),
    );
    const job: Job = {
      select: ({ id }) => id === row.id,
      addTo,
      urgent: true,
      replaces: addTo && dataset.index.briefIn(addTo, row)?.id,
      fresh: verdict?.brief.status === "scored" && !verdict.stale && !verdict.outdated,
    };
    const controller = new AbortController();
    dataset.rejudging.set(row.id, controller);
    dataset.changed();
    try {
      const started = await this.start(dataset, job, controller.signal);
      await this.finish(dataset, started, () => this.rejudge(dataset, row, shown));
      if (controller.signal.aborted) return;
      await this.show({ view: started.view, dataset: dataset.uri }, row.id);
    } finally {
      dataset.rejudging.delete(row.id);
      dataset.changed();
    }
  }

  changeJudge(dataset: Dataset): Promise<void> {
    return changeJudge(dataset, this.keys, () => this.run(dataset));
  }

  private async start(dataset: Dataset, job: Job, signal: AbortSignal): Promise<Started> {
    requireTrust();
    const { connectRun, editorConnection, startRun } = await loadEngine();
    const plan = await planFor(dataset, this.keys, job.select);
    // The judge may only just have been chosen.
    await dataset.lookForSuite();
    const connection = editorConnection((need) => this.keys.get(need));
    const models = await connectRun(plan, connection);
    const workspace = await dataset.storeFor(job.addTo);
    await confirmCost(plan, models, workspace);

    const cache = job.fresh ? "fresh" : "use";
    const { addTo, urgent, replaces } = job;
    const pending = new Set(plan.rows.map(({ id }) => id));
    const onRow = ({ id }: RowPlace): void => void pending.delete(id);
    const run = startRun({
      plan,
      ...models,
      workspace,
      signal,
      cache,
      addTo,
      urgent,
      replaces,
      onRow,
    });
    dataset.addRun(run.view, workspace);
    return { ...run, rows: plan.rows.length, pending };
  }

  private async finish(dataset: Dataset, run: Started, again: () => Promise<void>): Promise<void> {
    const { error } = await run.done;
    const { judge } = run.view.header.settings;
    if (error) await reportStop({ error, dataset, judge, again }, this.keys);
  }
}

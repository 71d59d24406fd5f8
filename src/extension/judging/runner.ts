import type * as vscode from "vscode";
import type { LiveRun } from "../../app/run/live-run";
import type { RunView } from "../../app/run/run-view";
import type { RowPlace } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import type { Dataset } from "../datasets/dataset";
import { type LineSpan, touches } from "../datasets/line-spans";
import type { RowIdentity } from "../datasets/row-index";
import { nameOf } from "../documents";
import type { LazyPanel } from "../lazy-panel";
import { loadEngine } from "../load-engine";
import { showInfo } from "../messages";
import { completeStep } from "../walkthrough";
import type { Job, Save } from "./job";
import type { Keys } from "./keys";
import { countRows, showProgress } from "./progress";
import { rereadAsking } from "./settle-fields";
import { type Stage, stagesFor } from "./stages";
import { Turns } from "./turns";
import { changeJudge, reportStop } from "./ways-on";

/** Starts the runs that the user asks for, and offers a way on when one is stopped. */
export class Runner {
  private readonly turns = new Turns();

  constructor(
    private readonly keys: Keys,
    private readonly panel: () => Pick<LazyPanel, "show" | "update">,
  ) {}

  run(dataset: Dataset, job: Job = {}): Promise<void> {
    return this.inTurn(dataset, (signal) => this.carryOut(dataset, job, signal));
  }

  /** Does the work as the dataset's one run, unless it has one already. */
  async inTurn(dataset: Dataset, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (dataset.running) return showInfo(`${nameOf(dataset.uri)} is already being judged.`);
    await this.turns.take(dataset, undefined, work);
  }

  /** Judges the change that saving `file` has made. */
  runSave(dataset: Dataset, save: Save, file: vscode.Uri): Promise<void> {
    return this.turns.takeForSave(dataset, save, async (signal) => {
      await dataset.loaded;
      dataset.lastSaved = file;
      await dataset.evaluateWith(save.suite);
      await this.carryOut(dataset, { save, prompt: file }, signal);
    });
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
      const id = addTo && index.summaryIn(addTo, row)?.id;
      return id === undefined || id === row.id ? [] : [id];
    });
    // Only a lone row can replace its former self. Among others it would count twice.
    const fits = replaces === undefined || rows.length === 1;
    await this.run(dataset, fits ? { select, addTo, replaces } : { select });
  }

  async retryErrors(dataset: Dataset, view: RunView): Promise<void> {
    const errors = await view.list({ sort: "line", filter: "errors", search: "" });
    await rereadAsking(dataset);
    const ids = new Set(errors.map((summary) => dataset.index.find(summary)?.id));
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
      replaces: addTo && dataset.index.summaryIn(addTo, row)?.id,
      fresh: verdict?.summary.status === "scored" && !verdict.stale && !verdict.outdated,
    };
    const controller = new AbortController();
    dataset.rejudging.set(row.id, controller);
    dataset.changed();
    try {
      const stage = (await stagesFor(dataset, job, this.keys)).flat();
      const runs = await start(dataset, stage, job, controller.signal);
      await this.finish(dataset, runs, () => this.rejudge(dataset, row, shown));
      if (controller.signal.aborted || !runs[0]) return;
      completeStep("rejudge");
      await this.panel().show({ view: runs[0].view, dataset: dataset.uri }, row.id);
    } finally {
      dataset.rejudging.delete(row.id);
      dataset.changed();
    }
  }

  changeJudge(dataset: Dataset): Promise<void> {
    return changeJudge(dataset, this.keys, () => this.run(dataset));
  }

  private async carryOut(dataset: Dataset, job: Job, signal: AbortSignal): Promise<void> {
    const again = (): Promise<void> =>
      job.save
        ? this.runSave(dataset, job.save, job.prompt ?? dataset.uri)
        : this.run(dataset, job);
    for (const stage of await stagesFor(dataset, job, this.keys)) {
      if (signal.aborted) return;
      const rows = stage.flatMap(({ plan }) => plan.rows);
      dataset.pending = new Set(rows.map(({ id }) => id));
      const runs = await start(dataset, stage, job, signal);
      const view = runs[variantToShow(stage, job)]?.view;
      const shown = view && { view, dataset: dataset.uri };
      await Promise.all([
        countRows(dataset, runs, rows.length),
        !job.save && showProgress(dataset, runs),
        shown && (job.save ? this.panel().update(shown) : this.panel().show(shown)),
      ]);
      if (!(await this.finish(dataset, runs, again))) return;
    }
    if (!signal.aborted) completeStep(job.save ? "save" : "evaluate");
  }

  /** Reports the first fault, and tells whether there was none. */
  private async finish(
    dataset: Dataset,
    runs: LiveRun[],
    again: () => Promise<void>,
  ): Promise<boolean> {
    await Promise.all(runs.map(({ done }) => done));
    for (const { view, done } of runs) {
      const { error } = await done;
      if (!error) continue;
      await reportStop({ error, dataset, header: view.header, again }, this.keys);
      return false;
    }
    return true;
  }
}

function variantToShow(stage: Stage, { prompt, after }: Job): number {
  const found = stage.findIndex(({ plan: { subject } }) =>
    after
      ? subject?.variant === after.header.subject?.variant
      : subject?.prompt?.path === prompt?.fsPath,
  );
  return Math.max(found, 0);
}

async function start(
  dataset: Dataset,
  stage: Stage,
  { fresh, addTo, urgent, replaces }: Job,
  signal: AbortSignal,
): Promise<LiveRun[]> {
  const { startVariants } = await loadEngine();
  const cache = fresh ? "fresh" : "use";
  const onRow = ({ id }: RowPlace): void => void dataset.pending.delete(id);
  const runs = startVariants(
    stage.map((run) => ({ ...run, signal, cache, addTo, urgent, replaces, onRow })),
  );
  for (const [variant, { workspace }] of stage.entries()) {
    if (runs[variant]) dataset.addRun(runs[variant].view, workspace);
  }
  return runs;
}

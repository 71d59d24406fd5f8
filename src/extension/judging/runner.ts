import type * as vscode from "vscode";
import type { EndedRun, Evaluation, LiveRun, RunEvent, RunView, Workspace } from "../../app";
import type { RowPlace } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import type { Dataset } from "../datasets/dataset";
import { type LineSpan, touches } from "../datasets/line-spans";
import { readAsEdited } from "../datasets/locate-files";
import type { RowIdentity } from "../datasets/row-index";
import { nameOf } from "../documents";
import { attempt, showInfo } from "../messages";
import type { RunDisplay } from "../panel/shown-run";
import { completeStep } from "../walkthrough";
import type { Job, Save } from "./job";
import type { Keys } from "./keys";
import { confirmCost, describeJudging, prepareTask } from "./prepare";
import { showProgress } from "./progress";
import { rereadAsking } from "./settle-fields";
import { Turns } from "./turns";
import { reportFault } from "./ways-on";

/** Starts the runs that the user asks for, and offers a way on when one is stopped. */
export class Runner {
  private readonly turns = new Turns();

  constructor(
    private readonly keys: Keys,
    private readonly panel: () => RunDisplay,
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
      const { task, workspace } = await this.prepare(dataset, job);
      const runs = await task.start({
        signal: controller.signal,
        onEvent(event) {
          if (event.type === "row") dataset.pending.delete(event.record.id);
          if (event.type === "start")
            for (const { view } of event.runs) dataset.addRun(view, workspace);
        },
      });
      await reportFault(dataset, runs, this.keys, () => this.rejudge(dataset, row, shown));
      if (controller.signal.aborted) return;
      completeStep("rejudge");
      await this.panel().show({ view: runs[0].view, dataset: dataset.uri }, row.id);
    } finally {
      dataset.rejudging.delete(row.id);
      dataset.changed();
    }
  }

  private async carryOut(dataset: Dataset, job: Job, signal: AbortSignal): Promise<void> {
    const again = (): Promise<void> =>
      job.save
        ? this.runSave(dataset, job.save, job.prompt ?? dataset.uri)
        : this.run(dataset, job);
    const { task, workspace } = await this.prepare(dataset, job);
    if (signal.aborted) return;

    const onEvent = (event: RunEvent): void => {
      dataset.follow(event, workspace);
      const view = event.type === "start" && variantToShow(event.runs, job);
      if (!view) return;
      const shown = { view, dataset: dataset.uri };
      void attempt(() => (job.save ? this.panel().update(shown) : this.panel().show(shown)));
    };
    const start = (): Promise<EndedRun[]> => task.start({ signal, onEvent });
    const runs = await (job.save ? start() : showProgress(dataset, start));
    const stopped = await reportFault(dataset, runs, this.keys, again);
    if (!stopped && !signal.aborted) completeStep(job.save ? "save" : "evaluate");
  }

  /** Asks all that must be asked for a job, and calls nothing. */
  private async prepare(
    dataset: Dataset,
    job: Job,
  ): Promise<{ task: Evaluation; workspace: Workspace }> {
    const { select, addTo, replaces, urgent, save } = job;
    const step = save ? { save } : job.step;
    // A save is of what is on disk, whatever has been typed since.
    const reading = { select, beside: addTo, readText: save ? undefined : readAsEdited };
    const prepared = await prepareTask(dataset, this.keys, reading, async (given, { prepare }) => {
      const request = { ...given, urgent, cache: job.fresh ? "fresh" : "use" } as const;
      const task = await (step
        ? prepare({ ...request, kind: "change", step })
        : prepare({ ...request, kind: "evaluate", amend: addTo && { run: addTo, replaces } }));
      return { task, workspace: request.workspace };
    });
    if (!save) await confirmCost(prepared.task, describeJudging(prepared.task.plan));
    return prepared;
  }
}

function variantToShow(runs: LiveRun[], { prompt, after }: Job): RunView | undefined {
  const found = runs.find(({ plan: { subject } }) =>
    after
      ? subject?.variant === after.header.subject?.variant
      : subject?.prompt?.path === prompt?.fsPath,
  );
  return (found ?? runs[0])?.view;
}

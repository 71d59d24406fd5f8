import type { RunView } from "../../app/run-view";
import type { RowPlace } from "../../core/datasets/row";
import { UserError } from "../../core/errors";
import type { ModelSpec } from "../../core/models/model";
import type { RunEnd } from "../../core/runs/run";
import type { Dataset } from "../datasets/dataset";
import type { RowIdentity } from "../datasets/row-index";
import { nameOf, revealLine } from "../documents";
import { loadEngine } from "../load-engine";
import { showError, showInfo, type Offers } from "../messages";
import type { ShownRun } from "../panel/results-panel";
import { chooseJudge } from "./choose-judge";
import type { Keys } from "./keys";
import { confirmCost, planFor, requireTrust } from "./prepare";
import { showProgress } from "./progress";

/** Faults that another judge would not cure. */
const OWN_FAULTS = ["storage", "internal", "dataset-changed"];

interface Job {
  select?: (row: RowPlace) => boolean;
  /** The run that gains the verdicts, if it was judged in the same way. */
  addTo?: RunView;
  /** Draws new verdicts in place of the cached ones. */
  fresh?: boolean;
}

interface Started {
  view: RunView;
  done: Promise<RunEnd>;
  rows: number;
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
      await Promise.all([
        showProgress({ ...started, name, cancel: () => controller.abort() }),
        this.show({ view: started.view, dataset: dataset.uri }),
      ]);
      await this.finish(dataset, started, () => this.run(dataset, job));
    } finally {
      dataset.running = undefined;
      dataset.changed();
    }
  }

  async retryErrors(dataset: Dataset, view: RunView): Promise<void> {
    const errors = await view.list({ sort: "line", filter: "errors", search: "" });
    await dataset.reread();
    const ids = new Set(errors.map((brief) => dataset.index.find(brief)?.id));
    await this.run(dataset, { select: (row) => ids.has(row.id), addTo: view });
  }

  /** Judges one row as it now reads. The verdict goes to `shown`, else to the row's own run. */
  async rejudge(dataset: Dataset, identity: RowIdentity, shown?: RunView): Promise<void> {
    await dataset.reread();
    const row = dataset.index.find(identity);
    if (!row) throw new UserError(`This row is no longer in ${nameOf(dataset.uri)}.`);
    if (dataset.rejudging.has(row.id)) return;

    const verdict = dataset.history.verdictOf(row);
    const job: Job = {
      select: ({ id }) => id === row.id,
      addTo: shown ?? verdict?.view ?? dataset.history.newest,
      fresh: verdict?.brief.status === "scored" && !verdict.stale,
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

  /** Lets the user pick another judge and goes on, or opens the suite if that names the judge. */
  async changeJudge(dataset: Dataset, goOn: () => Promise<void>): Promise<void> {
    const { suite, suiteUri } = await dataset.locate();
    if (suite?.judge && suiteUri) {
      await revealLine(suiteUri, 1, false);
      showInfo(`${nameOf(suiteUri)} names the judge. Change it there, then evaluate again.`);
    } else if (await chooseJudge()) {
      await goOn();
    }
  }

  private async start(dataset: Dataset, job: Job, signal: AbortSignal): Promise<Started> {
    requireTrust();
    const { connectJudges, startRun } = await loadEngine();
    const plan = await planFor(dataset, job.select);
    const models = await connectJudges(plan.settings, { key: (need) => this.keys.get(need) });
    const workspace = await dataset.storeFor(job.addTo);
    await confirmCost(plan, models, workspace);

    const cache = job.fresh ? "fresh" : "use";
    const { view, done } = startRun({ plan, models, workspace, signal, cache, addTo: job.addTo });
    dataset.addRun(view, workspace);
    return { view, done, rows: plan.rows.length };
  }

  private async finish(dataset: Dataset, run: Started, again: () => Promise<void>): Promise<void> {
    const { error } = await run.done;
    if (!error) return;
    const offers: Offers = {
      ...(error.code === "auth" && (await this.offerKey(run.view.header.settings.judge, again))),
      ...(error.code === "unreachable" && { "Try Again": again }),
      ...(!OWN_FAULTS.includes(error.code) && {
        "Change Judge": () => this.changeJudge(dataset, again),
      }),
    };
    showError(error.message, offers);
  }

  private async offerKey(judge: ModelSpec, again: () => Promise<void>): Promise<Offers> {
    const need = (await loadEngine()).keyNeed(judge);
    if (!need) return {};
    return {
      "Enter API Key": async () => {
        if ((await this.keys.enter(need.origin)) !== undefined) await again();
      },
    };
  }
}

import type { GatePlan } from "../../app/gate/plan-gate";
import type { GateOptions } from "../../app/gate/set-baseline";
import type { LiveRun } from "../../app/run/live-run";
import type { RunView } from "../../app/run/run-view";
import { STAGE_TITLES } from "../../core/gate/wording";
import type { ShownGate } from "../../protocol/gate";
import type { Dataset } from "../datasets/dataset";
import { nameOf } from "../documents";
import type { Keys } from "../judging/keys";
import { confirmCost, confirmEstimate, requireTrust } from "../judging/prepare";
import { countRows, showProgress } from "../judging/progress";
import type { Runner } from "../judging/runner";
import { reportStop } from "../judging/ways-on";
import type { LazyPanel } from "../lazy-panel";
import { loadEngine } from "../load-engine";
import { showWarning } from "../messages";
import { completeStep } from "../walkthrough";
import { putJudgeInSuite } from "./ci-judge";
import { gatePlanFor, requireSaved } from "./prepare-gate";
import { setUpCi } from "./set-up-ci";

/** Run Gate, Set as Baseline and Set up CI. A gate or a baseline is the dataset's one run. */
export class Gates {
  constructor(
    private readonly runner: Runner,
    private readonly keys: Keys,
    private readonly panel: () => Pick<LazyPanel, "show">,
  ) {}

  runGate(dataset: Dataset): Promise<void> {
    return this.runner.inTurn(dataset, async (signal) => {
      requireTrust();
      const engine = await loadEngine();
      const planned = await gatePlanFor(dataset, this.keys);
      const connection = engine.editorConnection((need) => this.keys.get(need));
      const gate = await engine.connectGate(planned, connection).catch((error: unknown) => {
        if (!(error instanceof engine.NothingToCheck)) throw error;
        showWarning(`The gate has nothing to check: ${nameOf(dataset.uri)} has no baseline yet.`, {
          "Set as Baseline": () => this.setBaseline(dataset),
        });
      });
      if (!gate) return;
      const options = await optionsFor(dataset, signal);
      const estimate = await engine.estimateGate(gate, options.workspace);
      await confirmEstimate(estimate, `Gating ${nameOf(dataset.uri)} takes at most`, "Run Gate");
      if (signal.aborted) return;

      const live = engine.startGate(gate, options);
      const { run } = live;
      function follow(): void {
        const { stage, done, rows } = live.progress();
        dataset.progress = { finished: done, rows, stage: STAGE_TITLES[stage] };
        const shown = dataset.gate?.shown;
        if (shown?.kind !== "gating" || shown.stage !== stage) {
          note(dataset, run, { kind: "gating", stage });
        }
      }
      follow();
      // A tournament goes on after the gate's own run has ended.
      const whole = { ...run, done: live.done.then(() => run.done) };
      const outcome = live.done.then((report): ShownGate => ({ kind: "gate", report }));
      await this.watch(dataset, gate, { run, workspace: options.workspace, outcome }, [
        showProgress(dataset, [whole], follow),
      ]);
      if (!signal.aborted) completeStep("gate");
      await this.reportFault(dataset, run, () => this.runGate(dataset));
    });
  }

  /** `from` is the run that the user was looking at. */
  async setBaseline(dataset: Dataset, from?: RunView): Promise<void> {
    const again = (): Promise<void> => this.setBaseline(dataset);
    if (from && (from.header.selection || from.overview().state !== "complete")) {
      return showWarning("This run judged only some rows, and a baseline needs them all.", {
        "Judge All Rows and Set as Baseline": again,
      });
    }
    await this.runner.inTurn(dataset, async (signal) => {
      requireTrust();
      const { connectRun, editorConnection, startBaseline } = await loadEngine();
      await requireSaved(dataset, [], again);
      await putJudgeInSuite(dataset, this.keys);
      const planned = await gatePlanFor(dataset, this.keys);
      const { plan } = planned;
      await requireSaved(dataset, [plan.subject?.prompt?.path], again);
      const connection = editorConnection((need) => this.keys.get(need));
      const models = await connectRun(plan, connection);
      const options = await optionsFor(dataset, signal);
      await confirmCost([{ plan, ...models }], options.workspace);
      if (signal.aborted) return;

      const { run, done } = startBaseline(planned, { ...options, ...models });
      note(dataset, run, { kind: "setting" });
      const outcome = done.then((report): ShownGate => ({ kind: "baseline", report }));
      await this.watch(dataset, planned, { run, workspace: options.workspace, outcome }, [
        countRows(dataset, [run], plan.rows.length),
        showProgress(dataset, [run]),
      ]);
      await this.reportFault(dataset, run, again);
    });
  }

  setUpCi(dataset: Dataset): Promise<void> {
    return setUpCi(dataset, this.keys, () => this.setBaseline(dataset));
  }

  /** Shows the run in the panel, and then what came of it. */
  private async watch(
    dataset: Dataset,
    { plan }: GatePlan,
    { run, workspace, outcome }: Started,
    progress: Promise<void>[],
  ): Promise<void> {
    dataset.pending = new Set(plan.rows.map(({ id }) => id));
    dataset.addRun(run.view, workspace);
    const showing = this.panel().show({ view: run.view, dataset: dataset.uri });
    try {
      const [shown] = await Promise.all([outcome, showing, ...progress]);
      note(dataset, run, shown);
    } catch (error) {
      dataset.gate = undefined;
      throw error;
    }
  }

  private async reportFault(
    dataset: Dataset,
    { view, done }: LiveRun,
    again: () => Promise<void>,
  ): Promise<void> {
    const { error } = await done;
    if (error) await reportStop({ error, dataset, header: view.header, again }, this.keys);
  }
}

interface Started extends Pick<GateOptions, "workspace"> {
  run: LiveRun;
  outcome: Promise<ShownGate>;
}

async function optionsFor(dataset: Dataset, signal: AbortSignal): Promise<GateOptions> {
  const workspace = await dataset.storeFor(undefined);
  return { workspace, signal, onRow: ({ id }) => void dataset.pending.delete(id) };
}

function note(dataset: Dataset, { view }: LiveRun, shown: ShownGate): void {
  dataset.gate = { runId: view.header.runId, shown };
  dataset.changed();
}

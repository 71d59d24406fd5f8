import type * as vscode from "vscode";
import type { GatePlan, GateResult, RunEvent, RunView, Task } from "../../app";
import { gateStageOf, STAGE_TITLES } from "../../core/gate/wording";
import type { Progress } from "../../core/runs/progress";
import type { ShownGate } from "../../protocol/gate";
import type { Dataset } from "../datasets/dataset";
import { nameOf } from "../documents";
import type { Keys } from "../judging/keys";
import { confirmCost, describeJudging, requireTrust } from "../judging/prepare";
import { showProgress } from "../judging/progress";
import type { Runner } from "../judging/runner";
import { reportFault } from "../judging/ways-on";
import { agrees, attempt, showWarning } from "../messages";
import type { RunDisplay } from "../panel/shown-run";
import { completeStep } from "../walkthrough";
import { GateBasis } from "./gate-basis";
import { prepareGateTask, putJudgeInSuite, requireSaved } from "./prepare-gate";
import { requireBaselineInPipeline, setUpCi } from "./set-up-ci";
import { StaleGates } from "./stale-gates";

/** What the Gate tab and the notification show of a task. */
interface Display<Report> {
  during: (progress: Progress) => ShownGate;
  after: (result: GateResult<Report>) => ShownGate | Promise<ShownGate>;
  stageTitle?: (progress: Progress) => string;
}

/** Run Gate, Set as Baseline and Set up CI. A gate or a baseline is the dataset's one run. */
export class Gates implements vscode.Disposable {
  private readonly stale = new StaleGates();

  constructor(
    private readonly runner: Runner,
    private readonly keys: Keys,
    private readonly panel: () => RunDisplay,
  ) {}

  runGate(dataset: Dataset): Promise<void> {
    const again = (): Promise<void> => this.runGate(dataset.current);
    return this.runner.inTurn(dataset, async (signal) => {
      const basis = new GateBasis(dataset);
      const task = await prepareGateTask(
        dataset,
        this.keys,
        (request, engine) =>
          engine.prepare({ ...request, kind: "gate" }).catch((error: unknown) => {
            if (!(error instanceof engine.NothingToCheck)) throw error;
            const message = `The gate has nothing to check: ${nameOf(dataset.uri)} has no baseline yet.`;
            showWarning(message, { "Set as Baseline": () => this.setBaseline(dataset) });
          }),
        { readText: basis.readText, again },
      );
      if (!task) return;
      await basis.addPlan(task.plan);
      await confirmCost(task, `Gating ${nameOf(dataset.uri)} takes at most`, "Run Gate");
      if (signal.aborted) return;

      const run = await this.watch(dataset, task, signal, {
        during: (progress) => ({ kind: "gating", stage: gateStageOf(progress) }),
        after: async ({ report, cut }) =>
          cut === undefined
            ? { kind: "gate", report, changed: await basis.changed() }
            : { kind: "stopped", why: cut },
        stageTitle: (progress) => STAGE_TITLES[gateStageOf(progress)],
      });
      this.stale.follow(dataset, basis);
      if (run.cut === undefined) completeStep("gate");
      await reportFault(dataset, [run], this.keys, again);
    });
  }

  /** `from` is the run that the user was looking at. */
  async setBaseline(dataset: Dataset, from?: RunView): Promise<void> {
    const again = (): Promise<void> => this.setBaseline(dataset.current);
    if (from && (from.header.selection || from.overview().state !== "complete")) {
      return showWarning("This run judged only some rows, and a baseline needs them all.", {
        "Judge All Rows and Set as Baseline": again,
      });
    }
    await this.runner.inTurn(dataset, async (signal) => {
      requireTrust();

      await requireSaved(dataset, [], again);
      await putJudgeInSuite(dataset, this.keys);
      let isKept = false;
      async function mayReplace(scores: string, file: string): Promise<boolean> {
        isKept = !(await agrees(`Replace ${file}?`, scores, "Replace"));
        return !isKept;
      }
      const task = await prepareGateTask(
        dataset,
        this.keys,
        (request, { prepare }) => prepare({ ...request, kind: "baseline", mayReplace }),
        { again, onPlan: ([{ subject }]) => requireSaved(dataset, [subject?.prompt?.path], again) },
      );
      await confirmCost(task, describeJudging([task.plan.run]));
      if (signal.aborted) return;

      const run = await this.watch(dataset, task, signal, {
        during: () => ({ kind: "setting" }),
        after: ({ report }) =>
          isKept ? { kind: "kept", headline: report.headline } : { kind: "baseline", report },
      });
      if (run.report.written) await requireBaselineInPipeline(dataset);
      await reportFault(dataset, [run], this.keys, again);
    });
  }

  setUpCi(dataset: Dataset): Promise<void> {
    return setUpCi(dataset, this.keys, () => this.setBaseline(dataset));
  }

  dispose(): void {
    this.stale.dispose();
  }

  /** Shows the run in the panel, and then what came of it. */
  private async watch<Report>(
    dataset: Dataset,
    task: Task<GatePlan, GateResult<Report>>,
    signal: AbortSignal,
    { during, after, stageTitle }: Display<Report>,
  ): Promise<GateResult<Report>> {
    const workspace = await dataset.storeFor(undefined);
    let runId: string | undefined;
    function note(shown: ShownGate): void {
      if (runId === undefined) return;
      dataset.gate = { runId, shown };
      dataset.changed();
    }

    const onEvent = (event: RunEvent): void => {
      if (event.type === "start") {
        // A tournament is a later run, and has no place on the dataset's lines.
        const view = event.runs[0]?.view;
        if (runId !== undefined || !view) return;
        runId = view.header.runId;
        void attempt(() => this.panel().show({ view, dataset: dataset.uri }));
      }
      if (event.type === "progress" && event.progress.stage !== dataset.progress?.stage)
        note(during(event.progress));
      dataset.follow(event, workspace);
    };
    try {
      const result = await showProgress(dataset, () => task.start({ signal, onEvent }), stageTitle);
      note(await after(result));
      return result;
    } catch (error) {
      dataset.gate = undefined;
      throw error;
    }
  }
}

import type { ReplyCache } from "../../core/models/reply-cache";
import type { Progress, Slowdown } from "../../core/runs/progress";
import type { RunHeader } from "../../core/runs/run";
import { sum } from "../../core/stats/describe";
import { SharedBudget } from "../../engine/calls/budget";
import { SharedOutages } from "../../engine/calls/shared-outages";
import type { Models, Session } from "../../engine/session";
import { MemoryCache } from "../../store/caches";
import { type RunPlan, withJuryWeights } from "../plan/plan";
import type { Parent } from "./amendment";
import { headerFor } from "./header";
import { ProgressMeter } from "./progress";
import { RunRecorder } from "./recorder";
import { publish, runEvents } from "./run-events";
import { inPlannedOrder, type RowSchedule } from "./schedule";
import { type ConnectedPlan, openSession } from "./session";
import type { EndedRun, LiveRun, StartOptions, Subscriber, TaskContext } from "./task";
import { juryOf, rowsToWeighBy, weighJury } from "./weigh-jury";

/** A run that is yet to start. */
export interface PlannedRun {
  plan: RunPlan;
  /** Default: every planned row, in file order. */
  schedule?: RowSchedule;
  /** What the run's header says beyond, or in place of, the plan. */
  header?: Partial<Pick<RunHeader, "runId" | "orderSeed" | "promptFrom" | "subject" | "weighing">>;
  /** The run that gains its verdicts. */
  parent?: Parent;
}

export interface ConnectedRun extends PlannedRun {
  models: Models;
}

/** Starts a task's work, and tidies up after it. */
export async function execute<Result>(
  context: TaskContext,
  options: StartOptions = {},
  work: (execution: Execution) => Promise<Result>,
): Promise<Result> {
  const execution = new Execution(context, options);
  try {
    return await work(execution);
  } finally {
    execution.close();
  }
}

/** A task under way. Its sessions share one budget, one signal and one count of progress. */
export class Execution {
  readonly progress: ProgressMeter;
  private readonly sessions: Session[] = [];
  private readonly sharedBudget = new SharedBudget();

  constructor(
    private readonly context: TaskContext,
    private readonly options: StartOptions,
  ) {
    this.progress = new ProgressMeter(
      () => ({
        pauseMs: Math.max(0, ...this.sessions.map(({ pauseMs }) => pauseMs)),
        slowdown: this.slowdown(),
      }),
      (progress) => options.onEvent?.({ type: "progress", progress }),
    );
  }

  get isCancelled(): boolean {
    return this.options.signal?.aborted ?? false;
  }

  /** For work that leaves no run in the history. It is closed with the task, at the latest. */
  openSession(connected: ConnectedPlan, judgeCache?: ReplyCache, outages?: SharedOutages): Session {
    const { context, options, sharedBudget } = this;
    const setup = { ...context, signal: options.signal, sharedBudget, judgeCache, outages };
    const session = openSession(connected, setup);
    this.sessions.push(session);
    if (connected.plan.subject) sharedBudget.variants.add(connected.plan.subject.variant);
    return session;
  }

  async run(run: ConnectedRun, stage?: Progress["stage"]): Promise<EndedRun> {
    const [ended] = await this.runAll([run], stage);
    return ended as EndedRun;
  }

  /**
   * Runs them side by side, and records each. A fault of one stops only that one, and a model that
   * is down stops those that use it. Throws a `UserError`,
   * before any call, if a run could not be budgeted or kept.
   */
  async runAll(runs: ConnectedRun[], stage: Progress["stage"] = "judge"): Promise<EndedRun[]> {
    const outages = runs.length > 1 ? new SharedOutages() : undefined;
    const opened: (ConnectedRun & { session: Session })[] = [];
    for (const given of runs) {
      // Without a jury, a run has started by the time that `start` returns.
      const { run, replies } = given.plan.settings.jury
        ? await this.withJuryWeighed(given)
        : { run: given, replies: undefined };
      opened.push({ ...run, session: this.openSession(run, replies, outages) });
    }
    const recorders: RunRecorder[] = [];
    try {
      const started = opened.map((run) => {
        const recorder = this.recorderFor(run);
        recorders.push(recorder);
        return { ...run, recorder, live: { plan: run.plan, view: recorder.view } };
      });
      this.options.onEvent?.({ type: "start", runs: started.map(({ live }) => live) });
      this.progress.begin(stage, sum(runs.map(({ plan }) => plan.rows.length)));
      const endings = started.map(
        ({ live, session, recorder, schedule = inPlannedOrder(live.plan) }) =>
          this.follow(live, session, recorder, schedule),
      );
      // Even if one throws, the others must end before their journals are closed.
      await Promise.allSettled(endings);
      return await Promise.all(endings);
    } finally {
      await Promise.all(recorders.map((recorder) => recorder.close()));
    }
  }

  close(): void {
    this.progress.close();
    for (const session of this.sessions) session.close();
  }

  /** Where the store's cache is not in use, `replies` keeps the run from buying those verdicts again. */
  private async withJuryWeighed(
    run: ConnectedRun,
  ): Promise<{ run: ConnectedRun; replies?: ReplyCache }> {
    const { context, progress } = this;
    const rows = await rowsToWeighBy(run.plan, context.workspace);
    if (rows.length === 0)
      return { run: { ...run, plan: withJuryWeights(run.plan, run.plan.settings.juryWeights) } };
    const replies = context.cache === "off" || !context.workspace ? new MemoryCache() : undefined;
    const session = this.openSession(juryOf(run), replies);
    progress.begin("judge", rows.length);
    const { plan, weighing } = await weighJury(run.plan, rows, session, progress);
    return { run: { ...run, plan, header: { ...run.header, weighing } }, replies };
  }

  /** It names the target where there are several. */
  private slowdown(): Slowdown | undefined {
    for (const { slowdown, targetName } of this.sessions) {
      if (!slowdown) continue;
      const isOneOfSeveral =
        slowdown.role === "target" &&
        this.sessions.some((other) => other.targetName !== targetName);
      return isOneOfSeveral ? { ...slowdown, model: targetName } : slowdown;
    }
    return undefined;
  }

  private recorderFor({ plan, header, parent }: PlannedRun): RunRecorder {
    const { workspace } = this.context;
    const removed = parent?.removed.length ? parent.removed : undefined;
    const whole = {
      ...headerFor(plan, workspace),
      ...header,
      parent: parent?.view.header.runId,
      removed,
    };
    return new RunRecorder(whole, workspace, parent);
  }

  private async follow(
    run: LiveRun,
    session: Session,
    recorder: RunRecorder,
    schedule: RowSchedule,
  ): Promise<EndedRun> {
    const tell: Subscriber = (event) => {
      this.options.onEvent?.(event);
      if (event.type !== "row") return;
      const { status } = event.record.outcome;
      if (status === "skipped") this.progress.skip();
      else this.progress.advance(1, Number(status === "error"));
    };
    const records = schedule.evaluate(session, recorder.header, this.progress);
    const events = runEvents(run, session, records, schedule);
    return { ...run, end: await publish(events, [...recorder.subscribers, tell], session) };
  }
}

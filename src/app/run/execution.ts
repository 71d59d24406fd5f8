import type { ReplyCache } from "../../core/models/reply-cache";
import type { Progress } from "../../core/runs/progress";
import type { RunHeader } from "../../core/runs/run";
import { sum } from "../../core/stats/describe";
import { SharedBudget } from "../../engine/calls/budget";
import type { Models, Session } from "../../engine/session";
import type { RunPlan } from "../plan/plan";
import type { Parent } from "./amendment";
import { headerFor } from "./header";
import { ProgressMeter } from "./progress";
import { RunRecorder } from "./recorder";
import { publish, runEvents } from "./run-events";
import { inPlannedOrder, type RowSchedule } from "./schedule";
import { type ConnectedPlan, openSession } from "./session";
import type { EndedRun, LiveRun, StartOptions, Subscriber, TaskContext } from "./task";

/** A run that is yet to start. */
export interface PlannedRun {
  plan: RunPlan;
  /** Default: every planned row, in file order. */
  schedule?: RowSchedule;
  /** What the run's header says beyond, or in place of, the plan. */
  header?: Partial<Pick<RunHeader, "runId" | "orderSeed" | "promptFrom" | "subject">>;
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
        slowdown: this.sessions.map(({ slowdown }) => slowdown).find(Boolean),
      }),
      (progress) => options.onEvent?.({ type: "progress", progress }),
    );
  }

  get isCancelled(): boolean {
    return this.options.signal?.aborted ?? false;
  }

  /** For work that leaves no run in the history. It is closed with the task, at the latest. */
  openSession(connected: ConnectedPlan, judgeCache?: ReplyCache): Session {
    const { context, options, sharedBudget } = this;
    const setup = { ...context, signal: options.signal, sharedBudget, judgeCache };
    const session = openSession(connected, setup);
    this.sessions.push(session);
    return session;
  }

  async run(run: ConnectedRun, stage?: Progress["stage"]): Promise<EndedRun> {
    const [ended] = await this.runAll([run], stage);
    return ended as EndedRun;
  }

  /**
   * Runs them side by side, and records each. A fault of one stops only that one. Throws a
   * `UserError`, before any call, if a run could not be budgeted or kept.
   */
  async runAll(runs: ConnectedRun[], stage: Progress["stage"] = "judge"): Promise<EndedRun[]> {
    const opened = runs.map((run) => ({ ...run, session: this.openSession(run) }));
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
      if (event.type === "row")
        this.progress.advance(1, Number(event.record.outcome.status === "error"));
    };
    const records = schedule.evaluate(session, recorder.header, this.progress);
    const events = runEvents(run, session, records, schedule);
    return { ...run, end: await publish(events, [...recorder.subscribers, tell], session) };
  }
}

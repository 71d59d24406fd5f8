import type { StartOptions } from "../../app";
import type { TaskActivity, TaskKind, TaskTerms } from "../../protocol/tasks";

export interface PlannedTask {
  terms: TaskTerms;
  /** Changes with all that the cost and the result depend on. */
  basis: string;
  /** Does the work, and keeps its result. */
  start(options: Required<StartOptions>): Promise<void>;
}

/** Gives nothing where there is nothing to offer, and has then told the user why. */
type Planner = () => Promise<PlannedTask | undefined>;

const CHANGED =
  "The judge, the prompt, the rows or their labels have changed, so nothing was started.";

/** A dataset's work that is not a run, such as an audit, from its estimate to its end. */
export class DatasetTasks {
  activity: TaskActivity | undefined;
  private offered: { plan: Planner; basis: string } | undefined;
  private controller: AbortController | undefined;

  constructor(private readonly onChange: () => void) {}

  get isRunning(): boolean {
    return this.activity?.phase === "running";
  }

  /** Calls no model: the plan waits, with its cost on show, for `start`. */
  async offer(kind: TaskKind, plan: Planner): Promise<void> {
    if (!this.isRunning) await this.planOrOffer(kind, plan);
  }

  /** An offer may have waited long. So it is planned again, and starts only if it is still the same. */
  async start(): Promise<void> {
    const { offered, activity } = this;
    if (!offered || !activity) return;
    const planned = await this.planOrOffer(activity.kind, offered.plan, offered.basis);
    if (planned) await this.run(activity.kind, planned);
  }

  /** Also withdraws an offer. */
  stop(): void {
    this.offered = undefined;
    if (this.isRunning) this.controller?.abort();
    else if (this.activity) this.show(undefined);
  }

  private async run(kind: TaskKind, planned: PlannedTask): Promise<void> {
    this.controller = new AbortController();
    this.show({ kind, phase: "running" });
    try {
      await planned.start({
        signal: this.controller.signal,
        onEvent: (event) => {
          if (event.type === "progress")
            this.show({ kind, phase: "running", progress: event.progress });
        },
      });
    } finally {
      this.show(undefined);
    }
  }

  /** Gives the plan if it has the basis that the user agreed to. Any other is shown as an offer. */
  private async planOrOffer(
    kind: TaskKind,
    plan: Planner,
    agreed?: string,
  ): Promise<PlannedTask | undefined> {
    const planning: TaskActivity = { kind, phase: "planning" };
    this.offered = undefined;
    this.show(planning);
    try {
      const planned = await plan();
      if (!planned || this.activity !== planning) return undefined;
      const { basis, terms } = planned;
      if (basis === agreed) return planned;
      this.offered = { plan, basis };
      const offer = agreed === undefined ? terms.offer : `${CHANGED} ${terms.offer}`;
      this.show({ kind, phase: "planned", ...terms, offer });
      return undefined;
    } finally {
      if (this.activity === planning) this.show(undefined);
    }
  }

  private show(activity: TaskActivity | undefined): void {
    this.activity = activity;
    this.onChange();
  }
}

import type { Task } from "../../app";
import type { AuditReport } from "../../core/trust/diagnostics/audit";
import type { ConsistencyReport } from "../../core/trust/diagnostics/consistency";
import type { DiagnosticActivity, DiagnosticKind } from "../../protocol/diagnostics";

interface PlannedDiagnostic {
  task: Task<unknown, AuditReport | ConsistencyReport>;
  terms: { rows: number; available: number; offer: string };
  /** Changes with the judge, the rows and the prompt. */
  basis: string;
}

type Planner = () => Promise<PlannedDiagnostic>;

const CHANGED = "The judge, the prompt or the rows have changed, so nothing was started.";

/** A dataset's audit or consistency check, from its estimate to its report. */
export class JudgeDiagnostics {
  activity: DiagnosticActivity | undefined;
  /** The newest reports, which the store lacks if they are unfinished or could not be written. */
  readonly latest: { audit?: AuditReport; consistency?: ConsistencyReport } = {};
  private offered: { plan: Planner; basis: string } | undefined;
  private controller: AbortController | undefined;

  constructor(private readonly onChange: () => void) {}

  get isRunning(): boolean {
    return this.activity?.phase === "running";
  }

  /** Calls no model: the plan waits, with its cost on show, for `start`. */
  async offer(kind: DiagnosticKind, plan: Planner): Promise<void> {
    if (!this.isRunning) await this.planOrOffer(kind, plan);
  }

  /** An offer may have waited long. So it is planned again, and starts only if it is still the same. */
  async start(): Promise<AuditReport | ConsistencyReport | undefined> {
    const { offered, activity } = this;
    if (!offered || !activity) return undefined;
    const { kind } = activity;
    const planned = await this.planOrOffer(kind, offered.plan, offered.basis);
    if (!planned) return undefined;
    this.controller = new AbortController();
    this.show({ kind, phase: "running" });
    try {
      const report = await planned.task.start({
        signal: this.controller.signal,
        onEvent: (event) => {
          if (event.type === "progress")
            this.show({ kind, phase: "running", progress: event.progress });
        },
      });
      if (report.kind === "audit") this.latest.audit = report;
      else this.latest.consistency = report;
      return report;
    } finally {
      this.show(undefined);
    }
  }

  /** Also withdraws an offer. */
  stop(): void {
    this.offered = undefined;
    if (this.isRunning) this.controller?.abort();
    else if (this.activity) this.show(undefined);
  }

  /** Gives the plan if it has the basis that the user agreed to. Any other is shown as an offer. */
  private async planOrOffer(
    kind: DiagnosticKind,
    plan: Planner,
    agreed?: string,
  ): Promise<PlannedDiagnostic | undefined> {
    const planning: DiagnosticActivity = { kind, phase: "planning" };
    this.offered = undefined;
    this.show(planning);
    try {
      const planned = await plan();
      if (this.activity !== planning) return undefined;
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

  private show(activity: DiagnosticActivity | undefined): void {
    this.activity = activity;
    this.onChange();
  }
}

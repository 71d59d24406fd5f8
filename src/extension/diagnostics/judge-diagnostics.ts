import type { Task } from "../../app";
import type { AuditReport } from "../../core/trust/diagnostics/audit";
import type { ConsistencyReport } from "../../core/trust/diagnostics/consistency";
import type { DiagnosticActivity, DiagnosticKind } from "../../protocol/diagnostics";

interface PlannedDiagnostic {
  task: Task<unknown, AuditReport | ConsistencyReport>;
  terms: { rows: number; available: number; offer: string };
}

/** A dataset's audit or consistency check, from its estimate to its report. */
export class JudgeDiagnostics {
  activity: DiagnosticActivity | undefined;
  /** The newest reports, which the store lacks if they are unfinished or could not be written. */
  readonly latest: { audit?: AuditReport; consistency?: ConsistencyReport } = {};
  private planned: PlannedDiagnostic | undefined;
  private controller: AbortController | undefined;

  constructor(private readonly onChange: () => void) {}

  get isRunning(): boolean {
    return this.activity?.phase === "running";
  }

  /** Calls no model: the plan waits, with its cost on show, for `start`. */
  async offer(kind: DiagnosticKind, plan: () => Promise<PlannedDiagnostic>): Promise<void> {
    if (this.isRunning) return;
    const planning: DiagnosticActivity = { kind, phase: "planning" };
    this.planned = undefined;
    this.show(planning);
    try {
      const planned = await plan();
      if (this.activity !== planning) return;
      this.planned = planned;
      this.show({ kind, phase: "planned", ...planned.terms });
    } finally {
      if (this.activity === planning) this.show(undefined);
    }
  }

  async start(): Promise<AuditReport | ConsistencyReport | undefined> {
    const { planned, activity } = this;
    if (!planned || !activity) return undefined;
    const { kind } = activity;
    this.planned = undefined;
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
    this.planned = undefined;
    if (this.isRunning) this.controller?.abort();
    else if (this.activity) this.show(undefined);
  }

  private show(activity: DiagnosticActivity | undefined): void {
    this.activity = activity;
    this.onChange();
  }
}

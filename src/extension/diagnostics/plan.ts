import { describeEstimate, type Estimate } from "../../app/run/estimate";
import { AUDIT_ROWS, planAudit, runAudit } from "../../app/trust/audit";
import { planConsistency, runConsistency } from "../../app/trust/consistency";
import type { DiagnosticRequest } from "../../app/trust/diagnostic-plan";
import type { DiagnosticOptions } from "../../app/trust/run-diagnostic";
import { chooseRows } from "../../core/datasets/subset";
import { formatCount, plural } from "../../core/runs/wording";
import type { AuditReport } from "../../core/trust/diagnostics/audit";
import type { ConsistencyReport } from "../../core/trust/diagnostics/consistency";
import type { DiagnosticKind } from "../../protocol/diagnostics";

export interface PlannedDiagnostic {
  terms: { rows: number; available: number; offer: string };
  run(options: DiagnosticOptions): Promise<AuditReport | ConsistencyReport>;
}

/** Plans it for a random sample of that many rows. */
export async function planDiagnostic(
  kind: DiagnosticKind,
  request: DiagnosticRequest,
  sample = AUDIT_ROWS,
): Promise<PlannedDiagnostic> {
  const { plan } = request;
  const available = plan.rows.length;
  const rows = Math.min(sample, available);
  const which = `${formatCount(rows)} of ${plural(available, "row")}`;
  const terms = (work: string, estimate: Estimate | undefined): PlannedDiagnostic["terms"] => {
    const cost = estimate ? `takes ${describeEstimate(estimate)}` : "makes no paid call";
    return { rows, available, offer: `${work} ${cost}.` };
  };

  if (kind === "audit") {
    const audit = await planAudit({ ...request, sample });
    return {
      terms: terms(`Probing ${which}`, audit.estimate),
      run: (options) => runAudit(audit, options),
    };
  }
  const drawn = { ...plan, rows: chooseRows(plan.rows, { sample }) };
  const check = await planConsistency({ ...request, plan: drawn });
  return {
    terms: terms(`Judging ${which} ${check.repeats} times`, check.estimate),
    run: (options) => runConsistency(check, options),
  };
}

import { describeEstimate, type Estimate } from "../../app/estimate";
import { AUDIT_ROWS, planAudit, runAudit } from "../../app/trials/audit";
import type { TrialOptions } from "../../app/trials/conduct-trial";
import { planConsistency, runConsistency } from "../../app/trials/consistency";
import type { TrialRequest } from "../../app/trials/trial-plan";
import { chooseRows } from "../../core/datasets/subset";
import { formatCount, plural } from "../../core/runs/wording";
import type { AuditReport } from "../../core/trials/audit";
import type { ConsistencyReport } from "../../core/trials/consistency";
import type { TrialKind } from "../../protocol/trials";

export interface PlannedTrial {
  terms: { rows: number; available: number; offer: string };
  run(options: TrialOptions): Promise<AuditReport | ConsistencyReport>;
}

/** Plans it for a random sample of that many rows. */
export async function planTrial(
  kind: TrialKind,
  request: TrialRequest,
  sample = AUDIT_ROWS,
): Promise<PlannedTrial> {
  const { plan } = request;
  const available = plan.rows.length;
  const rows = Math.min(sample, available);
  const which = `${formatCount(rows)} of ${plural(available, "row")}`;
  const terms = (work: string, estimate: Estimate | undefined): PlannedTrial["terms"] => {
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

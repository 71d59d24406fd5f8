import { seededOrder } from "../../core/datasets/subset";
import type { ReplyCache } from "../../core/models/reply-cache";
import {
  type AuditReport,
  type ProbeName,
  summariseProbe,
} from "../../core/trust/diagnostics/audit";
import type { DiagnosticRow } from "../../core/trust/diagnostics/diagnostic";
import { type Probed, probeRow, probesFor } from "../../core/trust/diagnostics/probes";
import { MemoryCache } from "../../store/caches";
import type { Task } from "../run/task";
import { connectDiagnostic, type DiagnosticPlan, type DiagnosticRequest } from "./diagnostic-plan";
import { estimateDiagnostic, runDiagnostic, type TestRow } from "./run-diagnostic";
import { keepReport, knownNoise } from "./stored-diagnostics";

/** Enough for a judge that makes one slip still to be found sound. */
export const AUDIT_ROWS = 30;

/** Without a `sample`, it probes as many rows as its subset asks for, else 30. */
interface AuditRequest extends DiagnosticRequest {
  seed?: number;
}

/** The task gives a report even when it is cancelled or stopped, and stores it as the latest. */
export async function prepareAudit(
  request: AuditRequest,
): Promise<Task<DiagnosticPlan, AuditReport>> {
  const { workspace, subset, sample = subset?.sample ?? subset?.limit ?? AUDIT_ROWS } = request;
  const { seed = subset?.seed ?? 0 } = request;
  const audit = await connectDiagnostic(request, ({ rows }) =>
    seededOrder(rows, seed).slice(0, sample),
  );
  const { settings } = audit.plan;
  // Probes ask for the same verdicts, which must not be bought twice even without the cache.
  const replies = (): ReplyCache | undefined =>
    request.cache === "off" ? new MemoryCache() : undefined;

  const probe: TestRow<DiagnosticRow & { probed: Partial<Record<ProbeName, Probed>> }> = async (
    { id, line, input },
    ask,
    { rows, index },
  ) => {
    const probed = await probeRow(rows, index, settings, (row, how) =>
      ask(row, { oneOrder: how === "one-order" }),
    );
    return { id, line, input, probed };
  };

  return {
    plan: { run: audit.plan, entries: audit.entries },
    estimate: () => estimateDiagnostic(audit, request, replies(), probe),
    async start(options) {
      const { facts, results } = await runDiagnostic(audit, request, replies(), probe, options);
      const noise = knownNoise(workspace, facts);
      const probes = probesFor(settings).map((name) => {
        const rows = results.flatMap(({ probed: { [name]: result }, ...row }) =>
          result ? { ...row, ...result } : [],
        );
        return summariseProbe(name, rows, noise);
      });
      const { bothOrders } = settings;
      const report: AuditReport = { ...facts, kind: "audit", seed, bothOrders, noise, probes };
      const failed = facts.errors > 0 || facts.state !== "complete";
      return failed && probes.every(({ rows }) => rows === 0)
        ? report
        : keepReport(workspace, report);
    },
  };
}

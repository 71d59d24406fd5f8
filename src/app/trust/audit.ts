import { seededOrder } from "../../core/datasets/subset";
import { type AuditReport, summariseProbe } from "../../core/trust/diagnostics/audit";
import { type Ask, probeRow, probesFor } from "../../core/trust/diagnostics/probes";
import type { Questioner } from "../../engine/judge-alone";
import { FileCache } from "../../store/file-cache";
import { MemoryCache } from "../../store/memory-cache";
import { teamOf } from "../workspace/team";
import {
  type DiagnosticPlan,
  type DiagnosticRequest,
  type DiagnosticSetting,
  estimateDiagnostic,
  settleDiagnostic,
} from "./diagnostic-plan";
import { type DiagnosticOptions, runDiagnostic } from "./run-diagnostic";
import { keepReport, knownNoise } from "./stored-diagnostics";

/** Enough for a judge that makes one slip still to be found sound. */
export const AUDIT_ROWS = 30;

export interface AuditRequest extends DiagnosticRequest {
  /** How many of the plan's rows to probe. Default: as many as its subset asks for, else 30. */
  sample?: number;
  seed?: number;
  cache?: "use" | "off";
}

export interface AuditPlan extends DiagnosticPlan {
  seed: number;
}

/** Draws the rows, and estimates the cost. It calls nothing and writes nothing. */
export async function planAudit(request: AuditRequest): Promise<AuditPlan> {
  const { rows, subset, settings } = request.plan;
  const { sample = subset?.sample ?? subset?.limit ?? AUDIT_ROWS } = request;
  const { seed = subset?.seed ?? 0 } = request;
  const drawn = seededOrder(rows, seed).slice(0, sample);
  const setting = await settleDiagnostic(request, drawn, request.cache !== "off");
  const replies = repliesFor(setting);
  const estimate = await estimateDiagnostic(setting, replies, async (sampleRows, questioner) => {
    for (const index of sampleRows.keys()) {
      await probeRow(sampleRows, index, settings, asking(questioner));
    }
  }).finally(() => replies.close());
  return { ...setting, seed, estimate };
}

/** Gives a report even when it is cancelled or stopped, and stores it as the latest. */
export async function runAudit(
  audit: AuditPlan,
  options: DiagnosticOptions = {},
): Promise<AuditReport> {
  const { workspace, seed } = audit;
  const { settings } = audit.plan;
  const replies = repliesFor(audit);
  const { facts, results } = await runDiagnostic(
    audit,
    replies,
    options,
    async ({ id, line, input }, questioner, { sampleRows, index }) => {
      const probed = await probeRow(sampleRows, index, settings, asking(questioner));
      return { id, line, input, probed };
    },
  ).finally(() => replies.close());

  const noise = knownNoise(workspace, facts);
  const probes = probesFor(settings).map((probe) => {
    const rows = results.flatMap(({ probed: { [probe]: result }, ...row }) =>
      result ? { ...row, ...result } : [],
    );
    return summariseProbe(probe, rows, noise);
  });
  const { bothOrders } = settings;
  const report: AuditReport = { ...facts, kind: "audit", seed, bothOrders, noise, probes };
  const failed = facts.errors > 0 || facts.state !== "complete";
  return failed && probes.every(({ rows }) => rows === 0) ? report : keepReport(workspace, report);
}

function repliesFor({ cached, workspace }: DiagnosticSetting): FileCache | MemoryCache {
  return cached ? new FileCache(workspace.store, teamOf(workspace)) : new MemoryCache();
}

function asking(questioner: Questioner): Ask {
  return (row, how) => questioner.ask(row, { oneOrder: how === "one-order" });
}

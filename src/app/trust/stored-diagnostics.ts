import { isScriptKey } from "../../core/custom/versions";
import { messageOf } from "../../core/errors";
import { digest } from "../../core/hash";
import { lineOf } from "../../core/runs/line";
import type { RunHeader } from "../../core/runs/run";
import type { JudgingSettings } from "../../core/suite/settings";
import { type AuditReport, withNoise } from "../../core/trust/diagnostics/audit";
import type { ConsistencyReport } from "../../core/trust/diagnostics/consistency";
import {
  changesSince,
  type DiagnosticBasis,
  type DiagnosticChange,
  type DiagnosticReport,
  type Rate,
} from "../../core/trust/diagnostics/diagnostic";
import { readReport, writeReport } from "../../store/diagnostic-files";
import { fingerprintOf, type RunPlan } from "../plan/plan";
import { lineOfPlan } from "../run/header";
import type { Workspace } from "../workspace/workspace";

interface StoredDiagnostic<Report> {
  report: Report;
  /** What is no longer as it was. */
  changed: DiagnosticChange[];
}

interface LatestDiagnostics {
  audit?: StoredDiagnostic<AuditReport>;
  consistency?: StoredDiagnostic<ConsistencyReport>;
}

/** The stored reports of a line of history, held against a plan of it or one of its runs. */
export function latestDiagnostics(
  workspace: Workspace,
  now: RunPlan | RunHeader,
): LatestDiagnostics {
  const basis = basisOf(now, workspace);
  const audit = readReport(workspace.store, "audit", basis);
  const consistency = readReport(workspace.store, "consistency", basis);
  return {
    audit: audit && {
      report: withNoise(audit, knownNoise(workspace, audit) ?? audit.noise),
      changed: changesSince(audit, basis),
    },
    consistency: consistency && { report: consistency, changed: changesSince(consistency, basis) },
  };
}

export function basisOf(of: RunPlan | RunHeader, workspace: Workspace): DiagnosticBasis {
  const { settings, subject, datasetFingerprint, requestsFingerprint } = of;
  const history = lineOf("source" in of ? lineOfPlan(of, workspace) : of);
  return {
    dataset: history.dataset,
    variant: subject?.variant,
    history,
    judgeFingerprint: fingerprintOf(withoutFreeParts(settings)),
    rowsFingerprint: digest([datasetFingerprint, subject?.fingerprint, requestsFingerprint].join()),
  };
}

function withoutFreeParts(settings: JudgingSettings): JudgingSettings {
  const { checks, judgeFailedRows, metrics, embeddings, ...ofJudge } = settings;
  const custom = Object.entries(ofJudge.custom ?? {}).filter(([key]) => !isScriptKey(key));
  return { ...ofJudge, custom: custom.length > 0 ? Object.fromEntries(custom) : undefined };
}

/** From the latest consistency report, if that was of the same judge. */
export function knownNoise({ store }: Workspace, basis: DiagnosticBasis): Rate | null {
  const report = readReport(store, "consistency", basis);
  const sameJudge = report?.judgeFingerprint === basis.judgeFingerprint;
  return sameJudge && report.summary.noise.interval ? report.summary.noise : null;
}

/**
 * Stores a report, unless it is unfinished and would replace a finished one. `onKept` follows a
 * write. A failure becomes a notice, as the report is paid for and must still be shown.
 */
export async function keepReport<Report extends DiagnosticReport>(
  { store, root }: Workspace,
  report: Report,
  onKept?: () => void,
): Promise<Report> {
  const earlier = readReport(store, report.kind, report);
  if (report.state !== "complete" && earlier?.state === "complete") return report;
  try {
    await writeReport(store, root, report);
    onKept?.();
    return report;
  } catch (error) {
    return { ...report, notices: [...report.notices, messageOf(error)] };
  }
}

import { messageOf } from "../../core/errors";
import { digest } from "../../core/hash";
import type { RunHeader } from "../../core/runs/run";
import type { JudgingSettings } from "../../core/suite/settings";
import { type AuditReport, withNoise } from "../../core/trials/audit";
import type { ConsistencyReport } from "../../core/trials/consistency";
import {
  changesSince,
  type Rate,
  type TrialBasis,
  type TrialChange,
  type TrialReport,
} from "../../core/trials/trial";
import { readReport, writeReport } from "../../store/trial-files";
import { fingerprintOf, type RunPlan } from "../plan";
import type { Workspace } from "../workspace";

export interface StoredTrial<Report> {
  report: Report;
  /** What is no longer as it was. */
  changed: TrialChange[];
}

export interface LatestTrials {
  audit?: StoredTrial<AuditReport>;
  consistency?: StoredTrial<ConsistencyReport>;
}

/** The stored reports of a dataset, held against a plan of it or one of its runs. */
export function latestTrials(workspace: Workspace, now: RunPlan | RunHeader): LatestTrials {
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

export function basisOf(of: RunPlan | RunHeader, workspace: Workspace): TrialBasis {
  const { settings, subject, datasetFingerprint, requestsFingerprint } = of;
  return {
    dataset: "source" in of ? workspace.datasetName(of.source) : of.dataset,
    variant: subject?.variant,
    judgeFingerprint: fingerprintOf(withoutFreeParts(settings)),
    rowsFingerprint: digest([datasetFingerprint, subject?.fingerprint, requestsFingerprint].join()),
  };
}

function withoutFreeParts(settings: JudgingSettings): JudgingSettings {
  const { checks, judgeFailedRows, metrics, embeddings, ...ofJudge } = settings;
  return ofJudge;
}

/** From the latest consistency report, if that was of the same judge. */
export function knownNoise({ store }: Workspace, basis: TrialBasis): Rate | null {
  const report = readReport(store, "consistency", basis);
  const sameJudge = report?.judgeFingerprint === basis.judgeFingerprint;
  return sameJudge && report.summary.noise.interval ? report.summary.noise : null;
}

/**
 * Stores a report, unless it is unfinished and would replace a finished one. `onKept` follows a
 * write. A failure becomes a notice, as the report is paid for and must still be shown.
 */
export async function keepReport<Report extends TrialReport>(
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

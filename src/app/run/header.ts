import { version } from "../../../package.json";
import { MODES } from "../../core/modes/modes";
import type { RunHeader } from "../../core/runs/run";
import type { Variant } from "../../core/targets/variant";
import { headCommit } from "../../store/git-head";
import { thisWriter } from "../../store/journal-liveness";
import { newRunId } from "../../store/journal-paths";
import type { RunPlan } from "../plan/plan";
import { Workspace } from "../workspace/workspace";

/** A run that no workspace keeps names its files as the one around its dataset would. */
export function headerFor(
  plan: RunPlan,
  workspace = Workspace.around(plan.source.path ?? plan.source.name),
): RunHeader {
  return {
    runId: newRunId(),
    startedAt: new Date().toISOString(),
    dataset: workspace.datasetName(plan.source),
    experiment: plan.experiment,
    provenance: {
      judgelens: version,
      node: process.versions.node,
      commit: headCommit(workspace.root),
    },
    writer: thisWriter(),
    rows: plan.rows.length,
    selection: plan.selection,
    subset: plan.subset,
    judgeNamed: plan.subset?.shard && plan.judgeNamed,
    suiteFingerprint: plan.suiteFingerprint,
    mapping: plan.mapping,
    datasetFingerprint: plan.datasetFingerprint,
    subject: plan.subject && storedVariant(plan.subject, workspace),
    requestsFingerprint: plan.requestsFingerprint,
    settings: plan.settings,
    promptVersion: MODES[plan.settings.mode].promptVersion,
    fingerprint: plan.fingerprint,
    notices: plan.notices,
  };
}

/** Whether the plan's verdicts could stand among those of that run. */
export function continues(plan: RunPlan, { fingerprint, subject }: RunHeader): boolean {
  return plan.fingerprint === fingerprint && plan.subject?.fingerprint === subject?.fingerprint;
}

function storedVariant(
  { variant, prompt, target, fingerprint }: Variant,
  workspace: Workspace,
): Variant {
  const path = prompt && workspace.datasetName({ name: "", path: prompt.path });
  return { variant, prompt: prompt && { ...prompt, path: path ?? "" }, target, fingerprint };
}

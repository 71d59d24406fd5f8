import { UserError } from "../../core/errors";
import type { ImprovementReport, ImproveWarning } from "../../core/improve/report";
import { distrustedJudge, failingChecks, longerAnswers } from "../../core/improve/warnings";
import { NO_JUDGE } from "../../core/models/model";
import type { JudgingSettings } from "../../core/suite/settings";
import type { LabelAgreement } from "../../core/trust/calibration/report";
import { inTimeSlices } from "../../engine/time-slices";
import { storedHeaders } from "../../store/stored-headers";
import { openLocalRun } from "../history/stored-runs";
import { fingerprintOf, type RunPlan } from "../plan/plan";
import { Calibration } from "../trust/calibration";
import type { Workspace } from "../workspace/workspace";

/** Labels go stale with each new prompt, so the runs of a few earlier ones are read too. */
const MOST_RUNS_READ = 8;

/** Reasons to doubt an edit that gained on the test rows. It calls nothing. */
export async function gainWarnings(
  { proof, prompt }: Pick<ImprovementReport, "proof" | "prompt">,
  run: RunPlan,
  workspace: Workspace,
): Promise<ImproveWarning[]> {
  if (!proof || prompt === null) return [];
  const isJudged = run.settings.judge.model !== NO_JUDGE;
  const agreement = isJudged ? await labelAgreement(run, workspace).catch(unread) : undefined;
  return [
    ...failingChecks(proof),
    ...longerAnswers(proof, isJudged),
    ...(agreement ? distrustedJudge(agreement) : []),
  ];
}

/** Labels that cannot be read must not cost the author a result that is paid for. */
function unread(error: unknown): undefined {
  if (!(error instanceof UserError)) throw error;
  return undefined;
}

/** Of this judge's recent runs on the dataset, from the one with the most labels. */
async function labelAgreement(
  { source, settings }: RunPlan,
  workspace: Workspace,
): Promise<LabelAgreement | undefined> {
  if (source.path === undefined) return undefined;
  const dataset = workspace.datasetName(source);
  const judge = judgeOf(settings);
  const read = new Set<string>();
  let most: LabelAgreement | undefined;
  for await (const header of inTimeSlices(storedHeaders(workspace.store))) {
    const outputs = `${header.subject?.fingerprint} ${header.datasetFingerprint} ${header.rows}`;
    if (header.dataset !== dataset || read.has(outputs)) continue;
    if (judgeOf(header.settings) !== judge) continue;
    const view = await openLocalRun(workspace, header.runId);
    if (!view) continue;
    if (view.overview().state === "complete") read.add(outputs);
    const { agreement } = await new Calibration(view, source.path).report();
    if (agreement.rows > (most?.rows ?? 0)) most = agreement;
    if (read.size === MOST_RUNS_READ) break;
  }
  return most;
}

/** Another check, or other weights for a jury, make no other judge. */
function judgeOf(settings: JudgingSettings): string {
  return fingerprintOf({
    ...settings,
    checks: undefined,
    metrics: undefined,
    juryWeights: undefined,
  });
}

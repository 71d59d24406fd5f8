import { judgeChange, type RunView, type Workspace } from "../../app";
import { describeJudgeChange } from "../../core/trust/calibration/wording";
import { plain, styled } from "./terminal";

/** A paragraph for a run's summary, if its judge is not the previous run's. */
export async function judgeChangeLines(workspace: Workspace, view: RunView): Promise<string[]> {
  const agreement = await judgeChange(workspace, view);
  const change = agreement && describeJudgeChange(agreement);
  if (!change) return [];
  const { first, second, thresholds } = agreement;
  return [
    thresholds === "renew" ? styled("yellow", `⚠ ${plain(change)}`) : plain(change),
    styled("dim", `See the rows: judgelens agreement ${first.runId} ${second.runId}`),
  ];
}

import type { PanelRequest, PanelResult } from "../../protocol/messages";
import type { Dataset } from "../datasets/dataset";
import { attempt } from "../messages";
import { shownJudgeEdit } from "../teaching/judge-edits";
import type { Teaching } from "../teaching/teaching";

/** What each of the buttons does. */
const ACTIONS = {
  teach: "offer",
  showTeaching: "showDiff",
  acceptTeaching: "accept",
  discardTeaching: "discard",
} as const;

type TeachingRequest = Extract<PanelRequest, { method: keyof typeof ACTIONS | Question }>;
type Question = "teaching" | "judgeEdit" | "dismissJudgeEdit";

export function isAboutTeaching(request: PanelRequest): request is TeachingRequest {
  return [...Object.keys(ACTIONS), "teaching", "judgeEdit", "dismissJudgeEdit"].includes(
    request.method,
  );
}

/** Answers what the page asks about teaching the judge, and about an edit of it. */
export async function answerTeaching(
  { method }: TeachingRequest,
  dataset: Dataset,
  teaching: Teaching,
): Promise<PanelResult> {
  if (method === "teaching") return teaching.shown();
  if (method === "judgeEdit") return shownJudgeEdit(dataset) ?? null;
  if (method === "dismissJudgeEdit") await dataset.judgeEdit.clear();
  else void attempt(() => teaching[ACTIONS[method]]());
  return null;
}

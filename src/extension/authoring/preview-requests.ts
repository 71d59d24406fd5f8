import type * as vscode from "vscode";
import { planRuns, rowRequests, withImagesShown } from "../../app";
import type { RowPlace } from "../../core/datasets/row";
import { parseModelName } from "../../core/models/model-name";
import type { PlannedRequest } from "../../core/view-models/requests";
import type { Preview, PreviewNotice } from "../../protocol/preview";
import { readAsEdited } from "../datasets/locate-files";
import { snapshotOf } from "../datasets/snapshot";
import { rootOf } from "../documents";
import { COPILOT, copilotCaveats } from "../models/copilot";
import { chatNamed, listEditorModels } from "../models/editor-models";
import { rememberedJudge } from "../settings";
import type { DatasetUse } from "./prompt-datasets";

/** Plans a run of this prompt as it now reads, and gives what it would send for the row. */
export async function requestsFor(
  prompt: vscode.Uri,
  { uri, suite, suiteUri }: DatasetUse,
  { id }: RowPlace,
): Promise<Pick<Preview, "notices" | "requests">> {
  const { source } = await snapshotOf(uri);
  const plans = await planRuns(
    {
      source,
      suite: { ...suite, prompt: prompt.fsPath },
      defaultJudge: rememberedJudge(),
      select: (row) => row.id === id,
    },
    { suitePath: suiteUri?.fsPath, root: rootOf(suiteUri ?? uri), readText: readAsEdited },
  );
  const variants = await Promise.all(
    plans.flatMap((plan) =>
      plan.rows.map((row) => rowRequests(plan, row, { workspace: undefined })),
    ),
  );
  const toTargets = variants.flatMap(({ requests }) =>
    requests.filter(({ to }) => to === "target"),
  );
  const texts = new Set([
    ...plans.flatMap(({ notices }) => notices),
    ...(await Promise.all(toTargets.map(caveatsOf))).flat(),
    ...(variants[0]?.notes ?? []),
  ]);
  const requests = [
    ...toTargets,
    // Until the targets have answered, the judge is asked the same for each.
    ...(variants[0]?.requests.filter(({ to }) => to === "judge") ?? []),
  ];
  return {
    notices: Array.from(texts, (text): PreviewNotice => ({ kind: "info", text })),
    requests: requests.map((request) => ({
      ...request,
      messages: request.messages.map((message) => withImagesShown(message)),
    })),
  };
}

/** A dry run connects to no model of the editor's, so it cannot know whose that is. */
async function caveatsOf({ model, params }: PlannedRequest): Promise<string[]> {
  const name = parseModelName(model);
  if ("problem" in name || name.provider !== "vscode") return [];
  const chat = chatNamed(await listEditorModels(), name.model);
  return chat?.vendor === COPILOT ? copilotCaveats(params) : [];
}

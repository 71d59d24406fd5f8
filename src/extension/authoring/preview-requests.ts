import type * as vscode from "vscode";
import { planRuns, rowRequests, withImagesShown } from "../../app";
import type { RowPlace } from "../../core/datasets/row";
import type { Preview, PreviewNotice } from "../../protocol/preview";
import { readAsEdited } from "../datasets/locate-files";
import { snapshotOf } from "../datasets/snapshot";
import { rootOf } from "../documents";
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
  const texts = new Set([
    ...plans.flatMap(({ notices }) => notices),
    ...(variants[0]?.notes ?? []),
  ]);
  const requests = [
    ...variants.flatMap(({ requests }) => requests.filter(({ to }) => to === "target")),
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

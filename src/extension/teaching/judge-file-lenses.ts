import type * as vscode from "vscode";
import type { ShownJudgeEdit } from "../../protocol/teaching";
import type { Dataset } from "../datasets/dataset";
import { withIcon } from "../marks/row-labels";
import { VERDICT_ICONS } from "../run-labels";
import { shownJudgeEdit } from "./judge-edits";

/** What the status bar and the lens of a judge's file say of its last save. */
export function describeJudgeEdit(edit: ShownJudgeEdit): {
  icon: string;
  text: string;
  tooltip: string;
} {
  const { verdict, headline, details, stale } = edit;
  const tooltip = [stale ?? [], details].flat().join(" ");
  if (stale) return { icon: "history", text: `Stale: was ${headline}`, tooltip };
  return { icon: verdict ? VERDICT_ICONS[verdict] : "law", text: headline, tooltip };
}

export async function judgeEditLenses(dataset: Dataset): Promise<vscode.Command[]> {
  await dataset.ready();
  const edit = shownJudgeEdit(dataset);
  if (!edit) return [];
  const { icon, text, tooltip } = describeJudgeEdit(edit);
  const command = "judgelens.showJudge";
  const result = { title: withIcon(icon, text), tooltip, command, arguments: [dataset.uri] };
  const label = { title: "Label rows", command, arguments: [dataset.uri, { queue: true }] };
  return edit.needsLabels ? [label, result] : [result];
}

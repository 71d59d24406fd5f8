import * as vscode from "vscode";
import type { RunView } from "../../app";
import {
  describeLabel,
  labelChoices,
  titleOfLabel,
} from "../../core/trust/calibration/label-wording";
import type { Dataset } from "../datasets/dataset";
import type { RowVerdict } from "../datasets/run-history";
import { loadEngine } from "../load-engine";
import { withIcon } from "../marks/row-labels";

/** A label is tied to the output that was judged, so a row that has changed since takes none. */
export function labelLens(
  dataset: Dataset,
  { view, summary, stale }: RowVerdict,
): vscode.Command[] {
  const { state, byRow } = dataset.labels.of(view);
  if (stale || summary.status !== "scored" || state.status === "no-file") return [];
  const found = byRow?.get(summary.id);
  const label = found?.stale ? undefined : found;
  const title = label ? `Label: ${titleOfLabel(label.value)}` : "Label";
  return [
    {
      title: label?.agrees === false ? withIcon("warning", title) : title,
      tooltip: label ? describeLabel(label) : "Give your own verdict, to check the judge against",
      command: "judgelens.labelRow",
      arguments: [dataset.uri, view.header.runId, summary.id],
    },
  ];
}

export async function askLabel({ labels }: Dataset, view: RunView, id: string): Promise<void> {
  const found = (await labels.current(view)).byRow?.get(id);
  const label = found?.stale ? undefined : found;
  const { MODES } = await loadEngine();
  const choices = labelChoices(MODES[view.header.settings.mode]);
  const items: (vscode.QuickPickItem & { act: () => Promise<void> })[] = choices.map((value) => ({
    label: titleOfLabel(value),
    description: value === label?.value ? "current" : undefined,
    act: () => labels.label(view, id, value),
  }));
  if (label) {
    items.push({
      label: label.note === undefined ? "Add a note…" : "Edit the note…",
      async act() {
        const title = "JudgeLens: a note on the label";
        const note = await vscode.window.showInputBox({ title, value: label.note });
        if (note !== undefined) await labels.note(view, id, note);
      },
    });
  }
  if (label && label.source !== "dataset") {
    items.push({ label: "Remove the label", act: () => labels.remove(view, id) });
  }
  const title = "JudgeLens: your verdict on this row";
  await (await vscode.window.showQuickPick(items, { title }))?.act();
}
